//! Any bytes read the same however they are split, and messages survive the lines between them.
#![no_main]

use std::io::BufReader;

use libfuzzer_sys::fuzz_target;

#[path = "../../src/rpc/frame.rs"]
mod frame;

use frame::Frame;

fuzz_target!(|input: (u8, Vec<(u16, &str, &str)>, &[u8])| {
    let (buffer, parts, bytes) = input;
    let buffer = usize::from(buffer) + 1;
    assert_eq!(frames(bytes, buffer), frames(bytes, 1 << 16));

    let (mut stream, mut sent) = (Vec::new(), Vec::new());
    for (padding, noise, body) in parts {
        // Noise that spells a header is a header.
        if !noise.to_ascii_lowercase().contains("content-length:") {
            // Long enough to pass the limit on a line.
            stream.resize(stream.len() + usize::from(padding % 9000), b'.');
            stream.extend(noise.as_bytes());
        }
        stream.extend(frame::encode(body));
        sent.push(Frame::Message(body.into()));
    }
    let mut read = frames(&stream, buffer);
    read.retain(|frame| !matches!(frame, Frame::Stray(_)));
    assert_eq!(read, sent);
});

fn frames(input: &[u8], buffer: usize) -> Vec<Frame> {
    let mut input = BufReader::with_capacity(buffer, input);
    std::iter::from_fn(|| frame::read(&mut input).expect("a slice can be read")).collect()
}
