//! LSP's `Content-Length` framing, tolerant of stray output between messages.

use std::io::{self, BufRead, Read};

/// A larger message is refused unread.
pub const MAX_MESSAGE: u64 = 128 << 20;
const MAX_LINE: u64 = 8 << 10;
const HEADER: &str = "content-length:";

#[derive(Debug, PartialEq)]
pub enum Frame {
    Message(Vec<u8>),
    /// A line that belongs to no message.
    Stray(String),
    /// The header announced this many bytes.
    TooLarge(u64),
}

pub fn encode(body: &str) -> Vec<u8> {
    format!("Content-Length: {}\r\n\r\n{body}", body.len()).into_bytes()
}

/// The next frame, or `None` at the end of the stream.
pub fn read(input: &mut impl BufRead) -> io::Result<Option<Frame>> {
    let (mut length, mut line) = (None, Vec::new());
    loop {
        line.clear();
        while !line.ends_with(b"\n") {
            // Of an endless line only the end is kept, where a header may have begun.
            line.drain(..line.len().saturating_sub(MAX_LINE as usize));
            if input.take(MAX_LINE).read_until(b'\n', &mut line)? == 0 {
                return Ok((length.is_none() && !line.is_empty())
                    .then(|| Frame::Stray(String::from_utf8_lossy(&line).into_owned())));
            }
        }
        let line = String::from_utf8_lossy(&line);
        let lower = line.trim().to_ascii_lowercase();
        // Stray output with no line end of its own runs into the header.
        let announced = lower.rsplit_once(HEADER).and_then(|(_, number)| number.trim().parse::<u64>().ok());
        match (announced, length) {
            (Some(size), _) if size > MAX_MESSAGE => return Ok(Some(Frame::TooLarge(size))),
            (Some(size), _) => length = Some(size),
            (None, Some(size)) if lower.is_empty() => {
                let mut body = Vec::with_capacity(size.min(1 << 20) as usize);
                let whole = input.take(size).read_to_end(&mut body)? as u64 == size;
                return Ok(whole.then_some(Frame::Message(body)));
            }
            (None, None) if !lower.is_empty() && !lower.starts_with("content-type:") => {
                return Ok(Some(Frame::Stray(line.trim_end().to_owned())));
            }
            (None, _) => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn frames(input: &[u8], buffer: usize) -> Vec<Frame> {
        let mut input = io::BufReader::with_capacity(buffer, input);
        std::iter::from_fn(|| read(&mut input).unwrap()).collect()
    }

    #[test]
    fn headers_as_servers_write_them() {
        let input = b"hello\nContent-Type: x\r\ncontent-length:2\n\n{}no endContent-Length: 1\r\nX: y\r\n\r\n1";
        let expected = [Frame::Stray("hello".into()), Frame::Message(b"{}".into()), Frame::Message(b"1".into())];
        assert_eq!(frames(input, 64), expected);
        assert_eq!(frames(b"Content-Length: 9\r\n\r\ncut", 64), []);
    }

    #[test]
    fn a_header_is_found_after_stray_output_of_any_length() {
        for length in (8160..8200).chain([100_000]) {
            assert_eq!(
                frames(&[vec![b'.'; length], encode("{}")].concat(), 512),
                [Frame::Message(b"{}".into())],
                "{length}"
            );
        }
    }

    #[test]
    fn a_huge_message_is_refused_before_its_body() {
        let mut endless = io::BufReader::new(b"Content-Length: 134217729\r\n\r\n".chain(io::repeat(b'x')));
        assert_eq!(read(&mut endless).unwrap(), Some(Frame::TooLarge(MAX_MESSAGE + 1)));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn messages_survive_noise_and_any_chunking(
            parts in prop::collection::vec(("([a-z ]{0,9}\n?){0,2}", "(.|\r\n|Content-Length: 3){0,12}"), 0..5),
            buffer in 1..40usize,
        ) {
            let stream: Vec<u8> = parts.iter().flat_map(|(noise, body)| [noise.clone().into(), encode(body)].concat()).collect();
            let mut read = frames(&stream, buffer);
            read.retain(|frame| !matches!(frame, Frame::Stray(_)));
            prop_assert_eq!(read, parts.into_iter().map(|(_, body)| Frame::Message(body.into())).collect::<Vec<_>>());
        }
    }
}
