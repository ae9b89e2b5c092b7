//! The requests that a worker takes, and the outcomes that it returns. The Java side of this
//! protocol is in `Worker.java`, `Executor.java` and `Execution.java`.

use std::path::PathBuf;

use itertools::Itertools;

use crate::api::{Api, Role};
use crate::case::{Operation, TestCase, Value};
use crate::channel::Message;
use crate::mutants::MutantId;
use crate::settings::Criteria;
use crate::types::Type;

pub enum Request<'a> {
    /// Finds the classes that these names of classes and packages stand for.
    Resolve {
        classpath: &'a [PathBuf],
        names: &'a [String],
    },
    /// Loads the class under test, with probes for these criteria.
    Load {
        classpath: &'a [PathBuf],
        class: &'a str,
        criteria: &'a Criteria,
        suite: &'a str,
    },
    /// Asks for the `Api`.
    Describe,
    /// Tells the worker the numbers by which jobs refer to classes and members.
    Link(&'a Api),
    Run(&'a Api, &'a [Job<'a>]),
    /// Asks for the fixtures that tests may need. `types` are those that existing tests use.
    Plan {
        has_lambdas: bool,
        /// Whether tests may use Mockito and Spring's test support, if the classpath has them.
        has_libraries: bool,
        types: &'a [&'a String],
    },
    /// Asks for the methods of the class under test.
    Routines,
    /// Swaps the probes for the mutants, or back, and asks for the mutants.
    Mutate(bool),
}

impl Request<'_> {
    pub fn encode(&self) -> Message {
        let mut out = Message::default();
        let paths = |all: &[PathBuf]| all.iter().map(|it| it.display().to_string()).collect_vec();
        match *self {
            Self::Resolve { classpath, names } => out.byte(0).texts(paths(classpath)).texts(names),
            Self::Load { classpath, class, criteria, suite } => {
                out.byte(1).texts(paths(classpath)).text(class).texts(criteria.names()).text(suite)
            }
            Self::Describe => out.byte(2),
            Self::Link(Api { classes, members, .. }) => {
                let names = members
                    .iter()
                    .flat_map(|it| [&classes[it.declarer].name, &it.name, &it.descriptor]);
                out.byte(3).texts(classes.iter().map(|class| &class.name)).texts(names)
            }
            Self::Run(api, jobs) => jobs.iter().fold(out.byte(4), |out, job| {
                job.write(api, out);
                out
            }),
            Self::Plan { has_lambdas, has_libraries, types } => {
                out.byte(5).byte(has_lambdas.into()).byte(has_libraries.into()).texts(types)
            }
            Self::Routines => out.byte(6),
            Self::Mutate(is_on) => out.byte(7).byte(is_on.into()),
        };
        out
    }
}

/// One run of a test.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub test: &'a TestCase,
    /// Selects the clock, random numbers, time zone and locale that the test sees.
    pub world: i32,
    pub observe: bool,
    /// Whether to leave the test's static state in place for the next job.
    pub keep_statics: bool,
    /// Whether to reload the user's classes first.
    pub fresh_classes: bool,
    /// The mutants to try the test on; see `Assay.java`.
    pub mutants: Option<&'a Wanted>,
}

#[derive(Clone)]
pub struct Wanted {
    /// One bit for each mutant.
    bits: Vec<u8>,
    /// If positive, the assay ends at the first survivor, and the test's statements must infect
    /// this many of the mutants.
    pub required: usize,
}

impl FromIterator<MutantId> for Wanted {
    fn from_iter<T: IntoIterator<Item = MutantId>>(mutants: T) -> Self {
        let mut wanted = Self { bits: Vec::new(), required: 0 };
        mutants.into_iter().for_each(|mutant| wanted.add(mutant));
        wanted
    }
}

impl Wanted {
    pub fn add(&mut self, mutant: MutantId) {
        self.bits.resize(self.bits.len().max(mutant / 8 + 1), 0);
        self.bits[mutant / 8] |= 1 << (mutant % 8);
    }

    pub fn has(&self, mutant: MutantId) -> bool {
        self.bits.get(mutant / 8).is_some_and(|bits| bits >> (mutant % 8) & 1 != 0)
    }
}

impl<'a> Job<'a> {
    pub fn of(test: &'a TestCase) -> Self {
        Self {
            test,
            world: 0,
            observe: false,
            keep_statics: false,
            fresh_classes: false,
            mutants: None,
        }
    }

    pub fn write(&self, api: &Api, out: &mut Message) {
        let start = out.int(0).0.len();
        let flags = [self.observe, self.keep_statics, self.fresh_classes, self.mutants.is_some()];
        out.byte(flags.iter().rev().fold(0, |bits, flag| bits << 1 | u8::from(*flag)));
        out.int(self.world);
        if let Some(Wanted { bits, required }) = self.mutants {
            out.int(*required as i32).int(bits.len() as i32).0.extend(bits);
        }
        out.short(self.test.len());
        for statement in &self.test.statements {
            match statement.operation {
                Operation::Member(member) if api.members[member].role == Role::Entry => {
                    out.byte(4).int(member as i32)
                }
                Operation::Member(member) => out.byte(0).int(member as i32),
                Operation::Array => out.byte(1).int(0),
                Operation::Container => out.byte(2).int(0),
                Operation::TempFile => out.byte(3).int(0),
            };
            out.byte(u8::from(statement.result.is_some()));
            if let Some(result) = &statement.result {
                write_erased(result, 0, out);
            }
            out.short(statement.inputs.len());
            for input in &statement.inputs {
                match &input.value {
                    Value::Number(kind, bits) => out.byte(*kind as u8).long(*bits),
                    Value::Text(text) => out.byte(8).text(text),
                    Value::Variable(index) => out.byte(9).short(*index),
                    Value::Class(class) => out.byte(10).byte(0).int(*class as i32),
                    Value::Null => out.byte(11),
                };
            }
        }
        debug_assert!(self.test.is_well_formed(api));
        let length = (out.0.len() - start) as u32;
        out.0[start - 4..start].copy_from_slice(&length.to_be_bytes());
    }
}

fn write_erased(ty: &Type, dimensions: u8, out: &mut Message) {
    match ty {
        Type::Array(element) => write_erased(element, dimensions + 1, out),
        Type::Primitive(kind) => _ = out.byte(dimensions).int(-1 - *kind as i32),
        other => _ = out.byte(dimensions).int(other.class().unwrap_or_default() as i32),
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Ending {
    Returned,
    Threw(Thrown),
    /// A statement cannot be written as it is, such as a call on null. Earlier statements count.
    Stopped,
    /// The guard stopped this action.
    Blocked(String),
    OutOfFuel,
    /// The test waited, looped inside the JDK, or ended its JVM.
    Hung,
    /// The test threw an `Error`.
    Failed,
    /// Class initialisation disturbed the test, so it must run again with reloaded classes.
    Unsound,
    /// A generic call returned an object that does not match its type arguments.
    Miscast,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Thrown {
    /// The method under test that the statement called.
    pub routine: Option<usize>,
    pub kind: ThrowKind,
    pub class: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ThrowKind {
    /// The method declares the exception.
    Declared,
    /// A `throw` statement in the user's code threw the exception.
    Explicit,
    /// The JVM or the JDK threw the exception.
    Implicit,
}

#[derive(Debug, Clone, Copy)]
pub struct Hit {
    pub probe: u32,
    pub repeated: bool,
    pub distance: f64,
}

#[derive(Debug, Clone)]
pub struct Outcome {
    pub ending: Ending,
    /// The index of the statement that ended the test, or the statement count if all ran.
    pub at: usize,
    pub changed_statics: bool,
    /// Whether the test read the clock or drew a random number.
    pub consulted_world: bool,
    /// The kind of the last result, or 0 for null or none; see `Shapes.java`. If a mutant hung,
    /// this is its number plus one.
    pub shape: i32,
    pub hits: Vec<Hit>,
    /// Operands of the comparisons that the test ran.
    pub seeds: Vec<Value>,
    /// The observations as JSON, if the job asked for them.
    pub observed: String,
}

impl Outcome {
    pub fn killed() -> Self {
        Self {
            ending: Ending::Hung,
            at: usize::MAX,
            changed_statics: false,
            consulted_world: false,
            shape: 0,
            hits: Vec::new(),
            seeds: Vec::new(),
            observed: String::new(),
        }
    }

    /// How many statements belong in the written test, or `None` if the test is unusable.
    pub fn useful_length(&self) -> Option<usize> {
        match self.ending {
            Ending::Returned | Ending::Stopped => Some(self.at).filter(|length| *length > 0),
            Ending::Threw(_) => Some(self.at + 1),
            _ => None,
        }
    }

    pub fn thrown(&self) -> Option<&Thrown> {
        if let Ending::Threw(thrown) = &self.ending { Some(thrown) } else { None }
    }

    pub fn read(bytes: &[u8]) -> Option<Self> {
        let mut from = Reader(bytes);
        let [ending] = from.take()?;
        let at = u16::from_be_bytes(from.take()?).into();
        let [flags] = from.take()?;
        let shape = from.int()?;
        let ending = match ending {
            0 => Ending::Returned,
            1 => Ending::Threw(Thrown {
                routine: from.int()?.try_into().ok(),
                kind: match from.take()? {
                    [0] => ThrowKind::Declared,
                    [1] => ThrowKind::Explicit,
                    _ => ThrowKind::Implicit,
                },
                class: from.text()?,
            }),
            2 => Ending::Stopped,
            3 => Ending::Blocked(from.text()?),
            4 => Ending::OutOfFuel,
            5 => Ending::Hung,
            6 => Ending::Failed,
            7 => Ending::Unsound,
            _ => Ending::Miscast,
        };
        let count = usize::try_from(from.int()?).ok()?;
        let mut hits = Vec::with_capacity(count.min(bytes.len()));
        for _ in 0..count {
            let (probe, distance) = (from.int()?, f64::from_be_bytes(from.take()?));
            hits.push(Hit { probe: (probe & i32::MAX) as u32, repeated: probe < 0, distance });
        }
        let mut seeds = Vec::new();
        loop {
            seeds.push(match from.take()? {
                [0] => break,
                [1] => Value::long(i64::from_be_bytes(from.take()?)),
                [2] => Value::double(f64::from_be_bytes(from.take()?)),
                _ => Value::Text(from.text()?),
            });
        }
        let (changed_statics, consulted_world) = (flags & 1 != 0, flags & 2 != 0);
        let observed = from.text()?;
        Some(Self { ending, at, changed_statics, consulted_world, shape, hits, seeds, observed })
    }
}

struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.0.split_off(..N)?.try_into().ok()
    }

    fn int(&mut self) -> Option<i32> {
        self.take().map(i32::from_be_bytes)
    }

    fn text(&mut self) -> Option<String> {
        let length = usize::try_from(self.int()?).ok()?;
        Some(String::from_utf8_lossy(self.0.split_off(..length)?).into_owned())
    }
}
