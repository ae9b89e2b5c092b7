//! Programs with random control flow log their own assertions, and the report must agree with that
//! log, site for site. `GREENROT_TEST_SEEDS=1..50` tries other programs than the usual ones.
//!
//! A language is a [`Grammar`] of templates, with these holes:
//!
//! | hole | becomes |
//! |---|---|
//! | `$S`, `$N` | Nothing, where a site starts; and that site's number, for it to log. |
//! | `$P` | The number of the site that starts next. |
//! | `$U` | A number that is the same throughout one use of a template, and in no other. |
//! | `$C` | A condition. |
//! | `$Q` | One in a place where the manual says that no site is judged, and none may be accused. |
//! | `$H` | The name of a new helper. |
//! | `$B` | A block. With `$J` it may end in a jump, and with `$E` in a jump that is no raise. |
//! | `$L` | The body of the loop labelled `$U`. With `$D` it does not end in a jump. |
//! | `$K`, `$T` | A block that `break` leaves; one that a `break` with the label `$U` leaves. |
//! | `$F`, `$X` | The body of a nested function; one that nothing but a raise leaves early. |

use std::collections::{BTreeMap, BTreeSet};

use super::{Finished, seeds};

const DEEPEST: u32 = 3;
/// Stands before a site's number in a text that is not laid out yet.
const MARK: char = '\u{1}';

pub struct Grammar<'a> {
    /// A whole file, with `TESTS` for its tests and helpers.
    pub file: &'a str,
    /// `$U` is the test's number.
    pub test: &'a str,
    /// It is called `helper$U`, and its first site runs whenever it is entered.
    pub helper: &'a str,
    pub statements: &'a [&'a str],
    pub shapes: &'a [&'a str],
    pub plain_conditions: &'a [&'a str],
    pub conditions: &'a [&'a str],
    /// `JUMP` under a condition.
    pub guarded: &'a str,
    pub raise: &'a str,
    /// What ends a simple statement.
    pub terminator: &'a str,
    /// Whether the language has labels, and lets any lines be joined.
    pub is_free_form: bool,
}

pub struct Program {
    pub seed: u64,
    pub text: String,
    sites: Vec<Site>,
    /// Each site's number, by its line and column.
    places: BTreeMap<(u64, u64), usize>,
}

struct Site {
    test: usize,
    /// The first site of the helper that it is in.
    helper: Option<usize>,
    may_be_missed: bool,
}

struct Writer<'a> {
    grammar: &'a Grammar<'a>,
    random: fastrand::Rng,
    sites: Vec<Site>,
    helpers: Vec<String>,
    uses: usize,
    test: usize,
}

#[derive(Clone, Default)]
struct Scope {
    depth: u32,
    jumps: Vec<String>,
    helper: Option<usize>,
    may_be_missed: bool,
}

impl Grammar<'_> {
    /// One for each seed.
    pub fn programs(&self, tests: usize) -> impl Iterator<Item = Program> {
        seeds(1).map(move |seed| {
            let random = fastrand::Rng::with_seed(seed);
            let mut writer =
                Writer { grammar: self, random, sites: vec![], helpers: vec![], uses: 0, test: 0 };
            let members: String = (0..tests).map(|number| writer.test(number)).collect();
            Program::lay_out(seed, &self.file.replace("TESTS", &members), writer.sites)
        })
    }
}

impl Writer<'_> {
    fn test(&mut self, number: usize) -> String {
        self.test = number;
        let template = self.grammar.test.replace("$U", &number.to_string());
        let test = self.expand(&template, &Scope::default());
        let text = self.helpers.drain(..).fold(test, |text, helper| text + &helper);
        let joins = if self.grammar.is_free_form { self.pick(&[0.0, 0.0, 0.3, 0.9]) } else { 0.0 };
        let join = |c: char| if c == '\n' && self.random.f64() < joins { ' ' } else { c };
        text.chars().map(join).chain(['\n']).collect()
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        self.random.choice(choices).unwrap().clone()
    }

    fn expand(&mut self, template: &str, scope: &Scope) -> String {
        self.uses += 1;
        let (own, mut site) = (self.uses, 0);
        let mut parts = template.split('$');
        let mut text = parts.next().unwrap().to_owned();
        for part in parts {
            let (hole, rest) = part.split_at(1);
            let filling = match hole {
                "S" => {
                    site = self.sites.len();
                    let Scope { helper, may_be_missed, .. } = *scope;
                    self.sites.push(Site { test: self.test, helper, may_be_missed });
                    format!("{MARK}{site}{MARK}")
                }
                "N" => site.to_string(),
                "P" => self.sites.len().to_string(),
                "U" => own.to_string(),
                "C" => self.condition(scope),
                "Q" => self.condition(&Scope { may_be_missed: true, ..scope.clone() }),
                "H" => self.helper(scope),
                _ => self.block(hole, own, scope),
            };
            let line = text.rsplit('\n').next().unwrap();
            let indent = format!("\n{}", &line[..line.len() - line.trim_start().len()]);
            text = text + &filling.replace('\n', &indent) + rest;
        }
        text
    }

    fn condition(&mut self, scope: &Scope) -> String {
        let is_plain = scope.depth > DEEPEST || self.random.u8(..4) > 0;
        let Grammar { plain_conditions, conditions, .. } = self.grammar;
        let template = self.pick(if is_plain { plain_conditions } else { conditions });
        self.expand(template, &Scope { depth: scope.depth + 1, ..scope.clone() })
    }

    fn helper(&mut self, caller: &Scope) -> String {
        let first_site = self.sites.len();
        let template = self.grammar.helper.replace("$U", &first_site.to_string());
        let scope = Scope { depth: caller.depth, helper: Some(first_site), ..Scope::default() };
        let helper = self.expand(&template, &scope);
        self.helpers.push(helper);
        format!("helper{first_site}")
    }

    fn block(&mut self, hole: &str, label: usize, outer: &Scope) -> String {
        let Grammar { statements, shapes, guarded, raise, terminator, .. } = *self.grammar;
        let mut scope = Scope { depth: outer.depth + 1, ..outer.clone() };
        if "FX".contains(hole) {
            scope.jumps.clear();
        }
        let (plain, labelled): (&[&str], &[&str]) = match hole {
            "F" => (&["return"], &[]),
            "L" | "D" => (&["break", "continue"], &["break", "continue"]),
            "K" => (&["break"], &[]),
            "T" => (&[], &["break"]),
            _ => (&[], &[]),
        };
        let labelled = labelled.iter().filter(|_| self.grammar.is_free_form);
        scope.jumps.extend(plain.iter().map(|jump| format!("{jump}{terminator}")));
        scope.jumps.extend(labelled.map(|jump| format!("{jump} label{label}{terminator}")));
        let exits = [&scope.jumps[..], &[raise.to_owned()]].concat();
        let mut lines = Vec::new();
        for _ in 0..self.random.u32(1..4) {
            let template = match self.random.u32(..10) {
                0 if self.random.bool() => guarded.replace("JUMP", &self.pick(&exits)),
                roll if scope.depth <= DEEPEST && roll > 1 + scope.depth => {
                    self.pick(shapes).into()
                }
                _ => self.pick(statements).to_owned(),
            };
            lines.push(self.expand(&template, &scope));
        }
        let endings = if hole == "E" { &scope.jumps } else { &exits };
        if "JEL".contains(hole) && !endings.is_empty() && self.random.u8(..4) == 0 {
            lines.push(self.pick(endings));
        }
        lines.join("\n")
    }
}

impl Program {
    fn lay_out(seed: u64, marked: &str, sites: Vec<Site>) -> Self {
        let (mut text, mut places) = (String::new(), BTreeMap::new());
        for (marked, line) in marked.lines().zip(1..) {
            let start = text.len();
            for (position, part) in marked.split(MARK).enumerate() {
                if position % 2 == 0 {
                    text += part;
                } else {
                    places.insert((line, (text.len() - start) as u64 + 1), part.parse().unwrap());
                }
            }
            text.push('\n');
        }
        Self { seed, text, sites, places }
    }

    /// `log` has the number of each site that ran, and a test's id ends in its number.
    ///
    /// Where the report owns up to not having observed all of a test, it may name fewer sites.
    #[track_caller]
    pub fn assert_agrees(&self, log: &str, finished: &Finished) {
        let name = std::thread::current().name().unwrap().replace("::", "-");
        let copy = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        std::fs::write(&copy, &self.text).unwrap();
        let report = finished.json();
        assert_eq!(finished.code, 1, "{}\n{:#}", finished.stderr, report["not_observed"]);
        let all = |list: &serde_json::Value, key: &str| -> Vec<serde_json::Value> {
            let lists = list.as_array().unwrap().iter().map(|it| it[key].as_array().unwrap());
            lists.flatten().cloned().collect()
        };
        let unobserved: BTreeSet<usize> = (all(&report["not_observed"], "subjects").iter())
            .map(|id| id.as_str().unwrap().rsplit('_').next().unwrap().parse())
            .collect::<Result<_, _>>()
            .unwrap_or_else(|_| panic!("{:#}", report["not_observed"]));
        let reported: BTreeSet<(u64, u64)> = (all(&report["findings"], "sites").iter())
            .map(|site| (site["line"].as_u64().unwrap(), site["column"].as_u64().unwrap()))
            .collect();
        let ran: BTreeSet<usize> = log.lines().map(|it| it.parse().unwrap()).collect();
        let strangers = reported.iter().filter(|place| !self.places.contains_key(place));
        let mut wrong: Vec<_> = strangers.map(|place| (*place, "is no site")).collect();
        let mut withheld = 0;
        for (place, number) in &self.places {
            let Site { test, helper, may_be_missed } = self.sites[*number];
            let is_due = !ran.contains(number) && helper.is_none_or(|it| ran.contains(&it));
            match (is_due, reported.contains(place)) {
                (false, true) => wrong.push((*place, "is falsely accused")),
                (true, false) if may_be_missed => {}
                (true, false) if unobserved.contains(&test) => withheld += 1,
                (true, false) => wrong.push((*place, "did not run, and is not reported")),
                _ => {}
            }
        }
        let (seed, sites) = (self.seed, self.sites.len());
        let (ran, reported) = (ran.len(), reported.len());
        println!("seed {seed}: {sites} sites, {ran} ran, {reported} reported, {withheld} withheld");
        assert!(
            wrong.is_empty(),
            "in {}:
{}",
            copy.display(),
            self.show(&wrong)
        );
        assert!(ran > sites / 8 && reported > sites / 8, "the programs are too tame");
        assert!(withheld < reported / 5, "too much was not observed");
    }

    fn show(&self, wrong: &[((u64, u64), &str)]) -> String {
        let lines: Vec<&str> = self.text.lines().collect();
        let faults = wrong.iter().map(|((line, column), fault)| {
            let code = &lines[*line as usize - 1][*column as usize - 1..];
            format!(
                "{line}:{column} {fault}: {code:.60}
"
            )
        });
        faults.collect()
    }
}
