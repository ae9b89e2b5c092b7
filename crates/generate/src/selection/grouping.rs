//! Puts short cases of one method into one test, as people do, until the suite is small enough.

/// The size of suite to aim for. A large class gets more tests, rather than longer or weaker ones.
pub const FEW_TESTS: usize = 30;
const MOST_STATEMENTS: usize = 10;
const SHORT_CASE: usize = 2;

/// What grouping needs to know of a case.
pub struct Shape {
    pub method: String,
    /// What the call comes to, such as an exception's class or "true".
    pub outcome: String,
    pub throws: bool,
    pub statements: usize,
    /// Whether the case must have a test to itself, because it has mocks or changes static state.
    pub is_solitary: bool,
}

/// How little two cases have in common. `None` if they do not belong in one test.
fn distance(first: &Shape, second: &Shape) -> Option<usize> {
    let verb = |it: &Shape| it.method.chars().take_while(|c| !c.is_uppercase()).collect::<String>();
    let are_short = first.statements.max(second.statements) <= SHORT_CASE;
    let are_alike = first.throws == second.throws;
    match (first.method == second.method, first.outcome == second.outcome) {
        _ if first.is_solitary || second.is_solitary => None,
        (true, true) if are_short => Some(0),
        (true, false) if are_short && are_alike => Some(1),
        (true, _) if are_alike => Some(2),
        (true, _) => Some(3),
        (false, _) => {
            (are_alike && verb(first) == verb(second)).then_some(4 + usize::from(!are_short))
        }
    }
}

/// Returns the indexes of the cases in each test.
pub fn group(cases: &[Shape]) -> Vec<Vec<usize>> {
    let mut tests: Vec<Vec<usize>> = (0..cases.len()).map(|index| vec![index]).collect();
    let size = |test: &[usize]| test.iter().map(|it| cases[*it].statements).sum::<usize>();
    for allowed in 0..=5 {
        let fits = |first: &[usize], second: &[usize]| {
            let is_near = |it: &usize| {
                second.iter().all(|other| {
                    distance(&cases[*it], &cases[*other]).is_some_and(|it| it <= allowed)
                })
            };
            size(first) + size(second) <= MOST_STATEMENTS && first.iter().all(is_near)
        };
        tests.sort_by_key(|test| size(test));
        let mut next = 0;
        while next < tests.len() && (allowed == 0 || tests.len() > FEW_TESTS) {
            match (next + 1..tests.len()).find(|other| fits(&tests[next], &tests[*other])) {
                Some(other) => {
                    let joining = tests.remove(other);
                    tests[next].extend(joining);
                }
                None => next += 1,
            }
        }
    }
    tests
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn shape(method: &str, outcome: &str, statements: usize) -> Shape {
        let (method, outcome) = (method.to_owned(), outcome.to_owned());
        Shape { method, outcome, throws: false, statements, is_solitary: false }
    }

    #[test]
    fn in_a_small_suite_only_short_cases_with_one_outcome_share_a_test() {
        let cases = [
            shape("isBlank", "true", 1),
            shape("isBlank", "false", 1),
            shape("isBlank", "true", 2),
            shape("isBlank", "true", 3),
            shape("isEmpty", "true", 1),
        ];
        let mut tests = group(&cases);
        tests.sort();
        assert_eq!(tests, [vec![0, 2], vec![1], vec![3], vec![4]]);
    }

    #[test]
    fn a_large_suite_is_joined_only_until_it_is_small_enough() {
        let cases: Vec<_> = (0..40).map(|it| shape(&format!("m{}", it / 2), "", 4)).collect();
        assert_eq!(group(&cases).len(), FEW_TESTS);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn no_case_is_lost_and_no_test_grows_too_long(
            given in prop::collection::vec(("(get|set)[AB]", 1..14usize, any::<bool>()), 0..90)
        ) {
            let cases: Vec<_> = given.iter().map(|it| Shape { is_solitary: it.2, ..shape(&it.0, "", it.1) }).collect();
            let tests = group(&cases);
            for test in tests.iter().filter(|test| test.len() > 1) {
                prop_assert!(test.iter().map(|it| cases[*it].statements).sum::<usize>() <= MOST_STATEMENTS);
                prop_assert!(test.iter().all(|it| !cases[*it].is_solitary));
            }
            let mut all = tests.concat();
            all.sort_unstable();
            prop_assert_eq!(all, Vec::from_iter(0..cases.len()));
        }
    }
}
