//! A test as a sequence of calls, and the edits that keep one well formed.

use crate::api::{Api, Member, MemberId};
use crate::types::{CLASS, ClassId, Primitive, STRING, Type};

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct TestCase {
    pub statements: Vec<Statement>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Statement {
    pub operation: Operation,
    /// The type of the variable that the statement defines.
    pub result: Option<Type>,
    /// Any receiver comes first. For a map, keys and values alternate.
    pub inputs: Vec<Input>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Operation {
    Member(MemberId),
    Array,
    /// A list, set or map of the JDK's.
    Container,
    TempFile,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Input {
    pub wanted: Type,
    pub value: Value,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Value {
    Null,
    /// A float or a double is held as the bits of a double.
    Number(Primitive, i64),
    Text(String),
    Class(ClassId),
    /// The result of an earlier statement.
    Variable(usize),
}

impl Value {
    pub fn long(value: i64) -> Self {
        Self::Number(Primitive::Long, value)
    }

    pub fn double(value: f64) -> Self {
        Self::Number(Primitive::Double, value.to_bits() as i64)
    }

    pub fn variable(&self) -> Option<usize> {
        if let Self::Variable(index) = self { Some(*index) } else { None }
    }

    /// A rough measure of how hard the value is to read.
    fn size(&self) -> usize {
        match self {
            Self::Text(text) => text.len(),
            Self::Number(kind, bits) if kind.is_real() => {
                (64 - bits.trailing_zeros() as usize).saturating_sub(12) / 6
            }
            Self::Number(_, value) => value.unsigned_abs().checked_ilog10().unwrap_or(0) as usize,
            // Penalise null, because a real value makes a more informative test.
            Self::Null => 12,
            Self::Class(_) | Self::Variable(_) => 0,
        }
    }
}

impl Statement {
    pub fn member(&self) -> Option<MemberId> {
        if let Operation::Member(id) = self.operation { Some(id) } else { None }
    }

    /// Whether the statement calls a member that passes this test.
    pub fn calls(&self, api: &Api, is_wanted: impl FnOnce(&Member) -> bool) -> bool {
        self.member().is_some_and(|id| is_wanted(&api.members[id]))
    }

    /// The variable that the statement is called on, or that it wires.
    pub fn subject(&self, api: &Api) -> Option<usize> {
        let has_one = self.calls(api, |it| it.has_receiver() || it.purpose.is_some());
        self.inputs.first().filter(|_| has_one)?.value.variable()
    }

    pub fn variables(&self) -> impl Iterator<Item = usize> {
        self.inputs.iter().filter_map(|input| input.value.variable())
    }

    pub fn takes_null(&self) -> bool {
        self.inputs.iter().any(|input| input.value == Value::Null)
    }

    pub fn is_receiver(&self, api: &Api, input: usize) -> bool {
        input == 0 && self.member().is_some_and(|id| api.members[id].has_receiver())
    }

    /// How many inputs make one element, if this is an array or a container.
    pub fn element_width(&self) -> Option<usize> {
        match self.operation {
            Operation::Array => Some(1),
            Operation::Container => Some(self.result.as_ref()?.arguments().len()),
            Operation::Member(_) | Operation::TempFile => None,
        }
    }
}

impl TestCase {
    pub fn len(&self) -> usize {
        self.statements.len()
    }

    /// Of two tests that do the same, the one with the lower size is better.
    pub fn size(&self) -> usize {
        let inputs = self.statements.iter().flat_map(|statement| &statement.inputs);
        self.len() * 10 + inputs.map(|input| 1 + input.value.size()).sum::<usize>()
    }

    /// The type of a value, or `None` for null.
    pub fn type_of(&self, value: &Value) -> Option<Type> {
        match value {
            Value::Null => None,
            Value::Number(kind, _) => Some(Type::Primitive(*kind)),
            Value::Text(_) => Some(Type::plain(STRING)),
            Value::Class(class) => Some(Type::Class(CLASS, vec![Type::plain(*class)])),
            Value::Variable(index) => self.statements[*index].result.clone(),
        }
    }

    /// The variables defined before `end` that are assignable to `wanted`.
    pub fn fitting(&self, api: &Api, wanted: &Type, end: usize) -> Vec<usize> {
        let fits = |index: &usize| {
            self.statements[*index].result.as_ref().is_some_and(|ty| api.is_assignable(ty, wanted))
        };
        (0..end).filter(fits).collect()
    }

    /// Puts `new` in place of `old` in the statements from `from` on.
    pub fn replace(&mut self, from: usize, old: &Value, new: &Value) {
        let inputs = self.statements[from..].iter_mut().flat_map(|it| &mut it.inputs);
        inputs.filter(|it| it.value == *old).for_each(|it| it.value = new.clone());
    }

    /// Whether some statement applies this snippet to the variable.
    pub fn is_wired(&self, api: &Api, variable: usize, wiring: MemberId) -> bool {
        self.statements
            .iter()
            .any(|it| it.member() == Some(wiring) && it.subject(api) == Some(variable))
    }

    pub fn is_used(&self, variable: usize) -> bool {
        self.statements.iter().flat_map(Statement::variables).any(|it| it == variable)
    }

    /// The receiver of a call that returns the receiver's type, as a builder's methods do.
    pub fn fluent_receiver(&self, api: &Api, at: usize) -> Option<usize> {
        let statement = &self.statements[at];
        statement.subject(api).filter(|it| self.statements[*it].result == statement.result)
    }

    /// Whether the test calls no mock itself, stubs only mocks, and injects only into real objects.
    pub fn uses_mocks_well(&self, api: &Api) -> bool {
        self.statements.iter().all(|statement| {
            let subject = statement.subject(api).map(|it| &self.statements[it]);
            subject.is_some_and(|it| it.calls(api, Member::is_mock))
                == statement.calls(api, |it| it.answer().is_some())
        })
    }

    pub fn insert(&mut self, at: usize, statement: Statement) {
        self.renumber(at, |index| if index >= at { index + 1 } else { index });
        self.statements.insert(at, statement);
    }

    /// Removes statements that nothing after them uses.
    pub fn remove_unused(&mut self, range: std::ops::Range<usize>) {
        let count = range.len();
        self.renumber(range.end, |index| if index >= range.end { index - count } else { index });
        self.statements.drain(range);
    }

    fn renumber(&mut self, from: usize, new: impl Fn(usize) -> usize) {
        for input in self.statements[from..].iter_mut().flat_map(|it| &mut it.inputs) {
            if let Value::Variable(index) = &mut input.value {
                *index = new(*index);
            }
        }
    }

    /// Removes a statement. Its users switch to the nearest variable that fits, or are removed too.
    pub fn remove(&mut self, api: &Api, at: usize) {
        let mut doomed = vec![at];
        for user in at + 1..self.len() {
            for input in 0..self.statements[user].inputs.len() {
                let Input { wanted, value } = &self.statements[user].inputs[input];
                if !value.variable().is_some_and(|index| doomed.contains(&index)) {
                    continue;
                }
                let mut others = self.fitting(api, wanted, user).into_iter();
                match others.rfind(|other| !doomed.contains(other)) {
                    Some(other) => {
                        self.statements[user].inputs[input].value = Value::Variable(other)
                    }
                    None => {
                        doomed.push(user);
                        break;
                    }
                }
            }
        }
        doomed.into_iter().rev().for_each(|index| self.remove_unused(index..index + 1));
    }

    /// Joins this test up to `cut` with `other` from `other_cut` on, plus that part's dependencies.
    pub fn crossed(&self, api: &Api, cut: usize, other: &Self, other_cut: usize) -> Self {
        let mut child = Self { statements: self.statements[..cut].to_vec() };
        let mut moved = vec![None; other.len()];
        for index in other_cut..other.len() {
            child.adopt(api, other, index, &mut moved);
        }
        child
    }

    fn adopt(
        &mut self,
        api: &Api,
        from: &Self,
        index: usize,
        moved: &mut [Option<usize>],
    ) -> usize {
        let mut statement = from.statements[index].clone();
        for input in &mut statement.inputs {
            if let Value::Variable(old) = input.value {
                let new = moved[old].or_else(|| self.fitting(api, &input.wanted, self.len()).pop());
                input.value =
                    Value::Variable(new.unwrap_or_else(|| self.adopt(api, from, old, moved)));
            }
        }
        self.statements.push(statement);
        moved[index] = Some(self.len() - 1);
        self.len() - 1
    }

    /// Whether each input has a value of its type, defined before it is used.
    pub fn is_well_formed(&self, api: &Api) -> bool {
        self.statements.iter().enumerate().all(|(at, statement)| {
            statement.variables().all(|index| index < at && self.statements[index].result.is_some())
                && statement.inputs.iter().all(|input| match self.type_of(&input.value) {
                    Some(ty) => api.is_assignable(&ty.erased(), &input.wanted.erased()),
                    None => !matches!(input.wanted, Type::Primitive(_)),
                })
        })
    }
}
