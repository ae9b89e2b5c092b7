//! Weighted set cover: a few cheap rows that together hold every item.

use std::collections::{BTreeMap, BTreeSet};

pub struct Row {
    pub cost: usize,
    pub items: Vec<usize>,
}

/// The items whose cheapest row is kept even if others hold them too, while there is room.
pub struct Witnesses<'a> {
    pub is_wanted: &'a dyn Fn(usize) -> bool,
    /// How many rows may be chosen in all.
    pub room: usize,
}

pub const NO_WITNESSES: Witnesses = Witnesses { is_wanted: &|_| false, room: 0 };

/// Returns the chosen rows, each with the items for which it is responsible. Only a witness can be
/// redundant.
pub fn cover(
    rows: &[Row],
    weight: impl Fn(usize) -> f64,
    witnesses: &Witnesses,
) -> Vec<(usize, Vec<usize>)> {
    let mut open: BTreeSet<usize> = rows.iter().flat_map(|row| &row.items).copied().collect();
    // A row's merit only falls, so one that still leads after an update is the best.
    let mut merits = vec![f64::INFINITY; rows.len()];
    let mut chosen = Vec::new();
    while !open.is_empty() {
        let order = |first: &usize, second: &usize| merits[*second].total_cmp(&merits[*first]);
        let best = (0..rows.len()).min_by(order).expect("some row holds each open item");
        let gain = rows[best].items.iter().filter(|it| open.contains(it)).map(|it| weight(*it));
        let merit = gain.sum::<f64>() / rows[best].cost.max(1) as f64;
        if merit == std::mem::replace(&mut merits[best], merit) {
            rows[best].items.iter().for_each(|item| _ = open.remove(item));
            chosen.push(best);
        }
    }
    let mut by_cost: Vec<usize> = (0..rows.len()).collect();
    by_cost.sort_by_key(|index| (rows[*index].cost, !chosen.contains(index)));
    let (mut seen, mut kept) = (BTreeSet::new(), BTreeSet::new());
    for index in by_cost {
        let firsts =
            rows[index].items.iter().filter(|it| seen.insert(**it) && (witnesses.is_wanted)(**it));
        if firsts.count() > 0 && chosen.len() < witnesses.room {
            kept.insert(index);
            chosen.extend(Some(index).filter(|it| !chosen.contains(it)));
        }
    }
    let mut holders: BTreeMap<usize, usize> = BTreeMap::new();
    for item in chosen.iter().flat_map(|index| &rows[*index].items) {
        *holders.entry(*item).or_default() += 1;
    }
    chosen.sort_by_key(|index| std::cmp::Reverse(rows[*index].cost));
    chosen.retain(|index| {
        let is_needed =
            kept.contains(index) || rows[*index].items.iter().any(|item| holders[item] == 1);
        for item in rows[*index].items.iter().filter(|_| !is_needed) {
            holders.entry(*item).and_modify(|count| *count -= 1);
        }
        is_needed
    });
    // The cheapest row takes a shared item, which leaves the others free to become simpler.
    let share = |index: usize| {
        let items = rows[index].items.iter().copied();
        (index, items.filter(|item| holders.remove(item).is_some()).collect())
    };
    chosen.into_iter().rev().map(share).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn two_cheap_rows_beat_one_costly_row() {
        let row = |cost, items: &[usize]| Row { cost, items: items.to_vec() };
        let rows = [row(100, &[1, 2, 3]), row(10, &[1, 2]), row(20, &[2, 3])];
        assert_eq!(cover(&rows, |_| 1.0, &NO_WITNESSES), [(1, vec![1, 2]), (2, vec![3])]);
    }

    #[test]
    fn the_cheapest_row_of_a_wanted_item_is_added_if_there_is_room() {
        let row = |cost, items: &[usize]| Row { cost, items: items.to_vec() };
        let rows = [row(12, &[1, 2, 3]), row(10, &[1]), row(10, &[2])];
        let chosen = |room| cover(&rows, |_| 1.0, &Witnesses { is_wanted: &|it| it == 1, room });
        assert_eq!(chosen(5), [(1, vec![1]), (0, vec![2, 3])]);
        assert_eq!(chosen(1), [(0, vec![1, 2, 3])]);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn each_item_has_one_row_and_each_row_is_needed(
            given in prop::collection::vec((0..50usize, prop::collection::btree_set(0..20usize, 0..8)), 0..12)
        ) {
            let rows: Vec<_> = given.iter().map(|(cost, items)| Row { cost: *cost, items: items.iter().copied().collect() }).collect();
            let chosen = cover(&rows, |item| 1.0 + item as f64, &NO_WITNESSES);
            let mut assigned: Vec<_> = chosen.iter().flat_map(|it| it.1.clone()).collect();
            assigned.sort_unstable();
            let all: BTreeSet<_> = given.iter().flat_map(|it| it.1.clone()).collect();
            prop_assert_eq!(assigned, Vec::from_iter(all));
            for (index, items) in &chosen {
                prop_assert!(items.iter().all(|item| rows[*index].items.contains(item)));
                let elsewhere = |item| chosen.iter().any(|it| it.0 != *index && rows[it.0].items.contains(item));
                prop_assert!(!rows[*index].items.iter().all(elsewhere));
            }
        }
    }
}
