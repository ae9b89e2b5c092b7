//! Commands in the environments that `tests/setup/python.sh` makes.

use super::tool;

pub const ALL_ENVIRONMENTS: [&str; 3] = ["oldest", "usual", "newest"];

pub fn program(environment: &str, name: &str) -> String {
    tool(&format!("python/{environment}/bin/{name}")).to_str().unwrap().to_owned()
}

/// `python ARGUMENTS`, which are split at spaces.
pub fn python(environment: &str, arguments: &str) -> Vec<String> {
    let arguments = arguments.split_whitespace().map(String::from);
    [program(environment, "python")].into_iter().chain(arguments).collect()
}

/// The environment with the fewest plugins starts soonest.
pub fn pytest(arguments: &str) -> Vec<String> {
    python("newest", &format!("-m pytest {arguments}"))
}
