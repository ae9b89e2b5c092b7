use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{Judgement, Mutation, Replacement, Shard, Verdict};
use crate::model::FunctionId;

const VERDICTS: [Verdict; 4] =
    [Verdict::Tested, Verdict::Unknown, Verdict::PseudoTested, Verdict::NotCovered];

fn mutation(verdicts: &[Option<usize>], shard: &str) -> Mutation {
    let judgements = (0..).zip(verdicts).filter_map(|(index, verdict)| {
        let (function, verdict) = (FunctionId { file: 0, index }, VERDICTS[(*verdict)?]);
        Some(Judgement { function, verdict, why: None, replacements: vec![], tests: vec![] })
    });
    let shards = shard.parse().into_iter().collect();
    Mutation { judgements: judgements.collect(), shards, only_changed: false }
}

#[test]
fn a_function_is_pseudo_tested_only_if_every_replacement_is_known_to_pass() {
    let of = |all: &[Option<bool>]| {
        let all = all.iter().map(|&noticed| Replacement { code: String::new(), noticed });
        Verdict::of(&all.collect::<Vec<_>>())
    };
    assert_eq!(of(&[Some(false), Some(false)]), Verdict::PseudoTested);
    assert_eq!(of(&[Some(false), None]), Verdict::Unknown);
    assert_eq!(of(&[Some(true), None]), Verdict::Unknown);
    assert_eq!(of(&[Some(true), Some(false), None]), Verdict::PartiallyTested);
    assert_eq!(of(&[Some(true)]), Verdict::Tested);
    assert_eq!(of(&[]), Verdict::Unknown);
}

#[test]
fn merged_shards_count_those_that_are_missing() {
    let mut merged = mutation(&[], "1/3");
    for (shard, missing) in [("1/3", 2), ("2/5", 2), ("3/3", 1), ("2/3", 0)] {
        merged.merge(mutation(&[], shard));
        assert_eq!(merged.missing_shards(), missing);
    }
}

#[test]
fn a_shard_is_a_number_out_of_a_total() {
    assert_eq!(" 2 / 4".parse(), Ok(Shard { of: 4, number: 2 }));
    for wrong in ["0/4", "5/4", "1/0", "1", "1/2/3", "a/b", ""] {
        assert!(wrong.parse::<Shard>().is_err(), "{wrong}");
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(18), ..Config::default() })]

    #[test]
    fn each_function_is_in_one_shard(path in ".*", index: u32, of in 1..9_u32) {
        let holders = (1..=of).filter(|&number| Shard { of, number }.holds(&path, index));
        prop_assert_eq!(holders.count(), 1);
    }

    #[test]
    fn merging_ignores_order_and_accuses_only_what_no_run_cleared(
        runs in prop::collection::vec(prop::collection::vec(prop::option::of(0..4_usize), 5), 2..5),
    ) {
        let merged = |order: &mut dyn Iterator<Item = &Vec<Option<usize>>>| {
            let all = order.map(|run| mutation(run, "1/2"));
            all.reduce(|mut sum, other| { sum.merge(other); sum }).unwrap()
        };
        let forwards = merged(&mut runs.iter());
        prop_assert_eq!(&forwards, &merged(&mut runs.iter().rev()));
        for accused in forwards.judgements.iter().filter(|it| it.verdict == Verdict::PseudoTested) {
            let index = accused.function.index as usize;
            prop_assert!(runs.iter().all(|run| run[index].is_none_or(|verdict| verdict >= 2)));
        }
    }
}
