//! Brings objects to life: injects collaborators, tells mocks what to answer, and fills in beans
//! and builders.

use super::factory::{Call, Cursor, Factory};
use super::random::pick;
use crate::api::{Member, MemberId};
use crate::case::Value;
use crate::types::Type;

/// About how many of a mock's methods get an answer in a new test.
const ANSWERS: f64 = 3.0;
const DEEPEST_FILLED: usize = 3;

impl Factory<'_> {
    fn wire(
        &mut self,
        cursor: &mut Cursor,
        variable: usize,
        member: MemberId,
        depth: usize,
    ) -> bool {
        let call = Call { arguments: &[Some(Value::Variable(variable))], ..Call::of(member) };
        (0..3).any(|_| self.call(cursor, call, depth).is_some())
    }

    /// Fills each field of a new object that a container would fill, and the test does not.
    pub fn inject(&mut self, cursor: &mut Cursor, variable: usize, maker: &Member, depth: usize) {
        let api = self.api;
        for wiring in &api.classes[maker.owner].wirings {
            if api.members[*wiring].is_injection() && !cursor.test.is_wired(api, variable, *wiring)
            {
                self.wire(cursor, variable, *wiring, depth);
            }
        }
    }

    /// The answers that the variable has not been given yet, if it is a mock.
    fn open_answers(&self, cursor: &Cursor, variable: usize) -> Vec<MemberId> {
        let statements = &cursor.test.statements;
        let mock = Some(&statements[variable]).filter(|it| it.calls(self.api, Member::is_mock));
        let class = mock.and_then(|it| it.result.as_ref()?.class());
        let key = |id: MemberId| self.api.members[id].answer().map(|it| &it.key);
        let given = statements.iter().filter(|it| it.subject(self.api) == Some(variable));
        let given: Vec<_> = given.filter_map(|it| key(it.member()?)).collect();
        let wirings = class.into_iter().flat_map(|it| &self.api.classes[it].wirings).copied();
        wirings.filter(|id| key(*id).is_some_and(|key| !given.contains(&key))).collect()
    }

    /// Gives the test's mocks some answers, including the mocks that those answers bring in.
    pub(super) fn stub_mocks(&mut self, cursor: &mut Cursor) {
        let mut variable = 0;
        while variable < cursor.at.min(super::variation::LONGEST_TEST) {
            let open = self.open_answers(cursor, variable);
            for answer in &open {
                let fails = self.api.members[*answer].answer().is_some_and(|it| it.fails);
                let share = if fails { 0.1 } else { (ANSWERS / open.len() as f64).min(0.7) };
                if self.chance(share) {
                    self.wire(cursor, variable, *answer, 1);
                }
            }
            variable += 1;
        }
    }

    /// Gives the variable one more answer, if it is a mock.
    pub(super) fn stub_mock(&mut self, cursor: &mut Cursor, variable: usize) -> bool {
        let open = self.open_answers(cursor, variable);
        pick(&mut self.rng, &open).is_some_and(|answer| self.wire(cursor, variable, *answer, 1))
    }

    /// Sometimes calls a few setters of a new object, since an empty bean or builder shows little.
    pub fn fill_in(&mut self, cursor: &mut Cursor, variable: usize, depth: usize) {
        let (api, statement) = (self.api, &cursor.test.statements[variable]);
        let is_new = statement.calls(api, |it| !it.has_receiver() && !it.is_mock());
        let Some(id) = statement.result.as_ref().and_then(Type::class) else { return };
        let class = &api.classes[id];
        let is_builder = class.is_builder();
        let share = if is_builder { 0.9 } else { 0.25 };
        if !is_new || !class.is_users || depth > DEEPEST_FILLED || !self.chance(share) {
            return;
        }
        let is_setter = |method: &MemberId| {
            let member = &api.members[*method];
            let is_fluent = member.result.as_ref().and_then(Type::class) == Some(id);
            member.parameters.len() == 1
                && (is_builder && is_fluent
                    || ["set", "add"].iter().any(|it| member.name.starts_with(it)))
        };
        let mut setters: Vec<_> = class.methods.iter().copied().filter(is_setter).collect();
        self.rng.shuffle(&mut setters);
        setters.truncate(self.rng.usize(1..=if is_builder { 6 } else { 3 }));
        for setter in setters {
            self.call(cursor, Call { receiver: Some(variable), ..Call::of(setter) }, depth + 1);
        }
    }
}
