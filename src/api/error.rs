//! The library's errors.

/// What went wrong, in words for the user.
pub type Error = Box<dyn std::error::Error + Send + Sync>;

/// The result of anything in this library that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// Flattens the error's chain into one message. A boxed `anyhow::Error` shows only the outermost.
pub fn in_words(error: anyhow::Error) -> Error {
    format!("{error:#}").into()
}
