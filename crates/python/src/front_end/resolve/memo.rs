//! Keeps the answers that many calls in the test code need again.

use std::sync::Mutex;

use rustc_hash::FxHashMap;

pub struct Memo<T>(Mutex<FxHashMap<String, T>>);

impl<T: Clone> Memo<T> {
    pub fn new() -> Self {
        Self(Mutex::default())
    }

    pub fn get(&self, key: &str, compute: impl FnOnce() -> T) -> T {
        let mut known = self.0.lock().expect("no thread has panicked");
        if let Some(value) = known.get(key) {
            return value.clone();
        }
        known.entry(key.to_owned()).or_insert_with(compute).clone()
    }
}
