//! The one merge rule: objects merge, `null` deletes, and all else replaces.

use serde_json::{Map, Value};

pub fn merge(base: &Value, over: &Value) -> Value {
    match over {
        Value::Object(over) => Value::Object(merge_objects(base.as_object().unwrap_or(&Map::new()), over)),
        _ => over.clone(),
    }
}

pub fn merge_objects(base: &Map<String, Value>, over: &Map<String, Value>) -> Map<String, Value> {
    let mut merged = base.clone();
    for (key, value) in over {
        match value {
            Value::Null => merged.shift_remove(key),
            _ => merged.insert(key.clone(), merge(base.get(key).unwrap_or(&Value::Null), value)),
        };
    }
    merged
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    #[test]
    fn objects_merge_and_the_rest_replaces() {
        let base = json!({ "keep": 1, "drop": 2, "list": [1, 2], "deep": { "a": 1 } });
        let over = json!({ "drop": null, "list": [9], "deep": { "b": 2 }, "new": { "gone": null } });
        assert_eq!(merge(&base, &over), json!({ "keep": 1, "list": [9], "deep": { "a": 1, "b": 2 }, "new": {} }));
    }

    fn objects() -> impl Strategy<Value = Value> {
        let object = |values| prop::collection::btree_map("[abc]", values, 0..3).prop_map(|map| json!(map));
        let leaf = prop_oneof![Just(Value::Null), (0..3).prop_map(Value::from), Just(json!([1]))];
        object(leaf.prop_recursive(3, 12, 3, object).boxed())
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_layer_wins_where_it_speaks_and_only_there(base in objects(), over in objects()) {
            let merged = merge(&base, &over);
            prop_assert_eq!(&merge(&merged, &over), &merged);
            for key in ["a", "b", "c"] {
                match over.get(key) {
                    None => prop_assert_eq!(merged.get(key), base.get(key)),
                    Some(Value::Null) => prop_assert_eq!(merged.get(key), None),
                    Some(Value::Object(_)) => prop_assert!(merged[key].is_object()),
                    value => prop_assert_eq!(merged.get(key), value),
                }
            }
        }
    }
}
