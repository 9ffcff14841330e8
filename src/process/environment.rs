//! The variables that a child gets. They come from the shim, since under Bun we do not see changes to `process.env`.

use std::collections::BTreeMap;
use std::path::PathBuf;

const SECRET_PARTS: &[&str] = &["API_KEY", "APIKEY", "AUTH_TOKEN", "IDENTITY_TOKEN", "BEARER_TOKEN"];
const SECRET_NAMES: &[&str] = &[
    "AWS_ACCESS_KEY_ID",
    "AWS_SECRET_ACCESS_KEY",
    "AWS_SESSION_TOKEN",
    "COPILOT_GITHUB_TOKEN",
    "GH_TOKEN",
    "GITHUB_TOKEN",
    "GOOGLE_APPLICATION_CREDENTIALS",
    "HF_TOKEN",
];

#[derive(Clone, Debug, Default)]
pub struct Environment(BTreeMap<String, String>);

impl Environment {
    /// pi's own variables, less the model providers' credentials.
    pub fn without_secrets(variables: impl IntoIterator<Item = (String, String)>) -> Self {
        let is_secret =
            |name: &str| SECRET_NAMES.contains(&name) || SECRET_PARTS.iter().any(|part| name.contains(part));
        Self::default().with(variables.into_iter().filter(|(name, _)| !is_secret(&name.to_ascii_uppercase())))
    }

    pub fn with(mut self, variables: impl IntoIterator<Item = (String, String)>) -> Self {
        // Windows ignores the case of names, and spells PATH as `Path`.
        let fold = |name: String| if cfg!(windows) { name.to_ascii_uppercase() } else { name };
        self.0.extend(variables.into_iter().map(|(name, value)| (fold(name), value)));
        self
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str).filter(|value| !value.is_empty())
    }

    pub fn iter(&self) -> impl Iterator<Item = (&String, &String)> {
        self.0.iter()
    }

    pub fn path(&self) -> Vec<PathBuf> {
        std::env::split_paths(self.get("PATH").unwrap_or_default()).collect()
    }

    pub fn with_path(self, folders: &[PathBuf]) -> Self {
        let joined = std::env::join_paths(folders).unwrap_or_default();
        self.with([("PATH".to_owned(), joined.to_string_lossy().into_owned())])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn provider_credentials_are_dropped() {
        let names = ["ANTHROPIC_API_KEY", "ANTHROPIC_OAUTH_TOKEN", "AWS_BEARER_TOKEN_BEDROCK", "HF_TOKEN", "GOPATH"];
        let environment = Environment::without_secrets(names.map(|name| (name.to_owned(), "x".to_owned())));
        assert_eq!(environment.iter().map(|(name, _)| name).collect::<Vec<_>>(), ["GOPATH"]);
    }
}
