//! Exchanges length-prefixed messages with a JVM. `Channel.java` is the other end.

use std::io::{self, BufReader, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, anyhow};
use greenrot_harness::scratch::Scratch;
use serde::de::DeserializeOwned;

const MARK: u32 = 0xF767_7274;

pub struct Channel {
    child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    home: Scratch,
}

impl Channel {
    pub fn start(command: &mut Command, home: Scratch) -> Result<Self> {
        let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child = child.context("cannot start `java`")?;
        let input = child.stdin.take().expect("it is piped");
        let output = BufReader::with_capacity(1 << 16, child.stdout.take().expect("it is piped"));
        Ok(Self { child, input, output, home })
    }

    /// If the JVM has died, the next `receive` shows it.
    pub fn send(&mut self, message: &Message) {
        let framed = [&(message.0.len() as u32).to_be_bytes()[..], &message.0].concat();
        self.input.write_all(&framed).ok();
    }

    /// Returns the next message, or `None` once the JVM has exited.
    pub fn receive(&mut self) -> Option<Vec<u8>> {
        read_message(&mut self.output).ok()
    }

    pub fn receive_json<T: DeserializeOwned>(&mut self) -> Result<T> {
        let message = self.receive().ok_or_else(|| self.death())?;
        serde_json::from_slice(&message).context("the JVM's answer cannot be read")
    }

    fn death(&self) -> anyhow::Error {
        let log = std::fs::read(self.home.path().join("log")).unwrap_or_default();
        let log = String::from_utf8_lossy(&log);
        anyhow!("the JVM stopped:\n{}", log.lines().take(12).collect::<Vec<_>>().join("\n"))
    }
}

impl Drop for Channel {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

fn read_message(from: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut word = [0; 4];
    from.read_exact(&mut word)?;
    while u32::from_be_bytes(word) != MARK {
        word.rotate_left(1);
        from.read_exact(&mut word[3..])?;
    }
    from.read_exact(&mut word)?;
    let mut message = vec![0; u32::from_be_bytes(word) as usize];
    from.read_exact(&mut message)?;
    Ok(message)
}

/// Big-endian fields, as a `ByteBuffer` reads them.
#[derive(Default, Clone)]
pub struct Message(pub Vec<u8>);

impl Message {
    pub fn byte(&mut self, value: u8) -> &mut Self {
        self.0.push(value);
        self
    }

    pub fn short(&mut self, value: usize) -> &mut Self {
        self.0.extend((value as u16).to_be_bytes());
        self
    }

    pub fn int(&mut self, value: i32) -> &mut Self {
        self.0.extend(value.to_be_bytes());
        self
    }

    pub fn long(&mut self, value: i64) -> &mut Self {
        self.0.extend(value.to_be_bytes());
        self
    }

    pub fn text(&mut self, text: &str) -> &mut Self {
        self.int(text.len() as i32).0.extend(text.as_bytes());
        self
    }

    pub fn texts<T: AsRef<str>>(&mut self, texts: impl IntoIterator<Item = T>) -> &mut Self {
        let texts: Vec<T> = texts.into_iter().collect();
        self.int(texts.len() as i32);
        for text in texts {
            self.text(text.as_ref());
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn a_message_is_found_behind_what_the_jvm_printed(noise: String, body: Vec<u8>) {
            let mut stream = Message(noise.into_bytes());
            stream.int(MARK as i32).int(body.len() as i32).0.extend(&body);
            prop_assert_eq!(read_message(&mut &stream.0[..]).unwrap(), body);
            prop_assert!(read_message(&mut &stream.0[..stream.0.len() - 1]).is_err());
        }
    }
}
