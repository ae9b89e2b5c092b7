//! Checks that fail a test unless its loop, handler or callback runs.

use greenrot_repair::names::{plural, result_of};
use greenrot_repair::{Edit, Flag, Flagged, Proposal, Repair, messages};

use super::Script;
use super::idiom::Idiom;
use crate::library::FOR_EACH_ITEM;
use crate::tree::{Kind, Node};

impl Script<'_> {
    /// Asserts that there are items, above a `for ... of` or the `forEach` that takes this callback.
    pub fn guard_items(&self, place: Node) -> Proposal {
        let unknown = "nothing shows whether it has items";
        let call = place
            .taker()
            .filter(|it| FOR_EACH_ITEM.contains(&it.last_name()) && it.first().is(Kind::Member));
        let items = call
            .map(|it| it.first().first())
            .or(place.child(1).filter(|_| place.is(Kind::ForEach)))
            .ok_or(unknown)?;
        let variable =
            if call.is_some() { place.parameters().next() } else { Some(place.first().first()) };
        self.require_items(
            items,
            variable.map(Node::first).filter(|it| it.is(Kind::Binding)).map(Node::text),
        )
    }

    pub fn require_items(&self, items: Node, variable: Option<&str>) -> Proposal {
        let statement = self.statement(items.span());
        // Iterators and collections other than arrays have no `length`.
        let is_a_for_in = statement.is(Kind::ForEach)
            && !self.text.0[statement.first().end()..items.start()].contains("of");
        let is_made_here = items.only_value().unwrap_or(items).is(Kind::New)
            || (matches!(items.last_name(), "entries" | "keys" | "values")
                && !items.text().starts_with("Object."));
        let is_an_array = !is_a_for_in
            && !is_made_here
            && !statement.text().starts_with("for await")
            && !items.mentions(&["Set", "Map"]);
        if !is_an_array
            || self.text.0[items.end()..].starts_with("?.")
            || !self.text.on_one_line(items.span().range())
        {
            return Err("nothing shows whether it has items".into());
        }
        let (scope, end) =
            (statement.function().unwrap_or(statement).span().range(), self.semicolon(statement));
        let wishes = [
            variable.and_then(greenrot_repair::names::noun).map(plural).unwrap_or_default(),
            result_of(items.last_name()),
        ];
        let name = if items.is_a_path() {
            items.text().to_owned()
        } else {
            self.names.pick_for_scope(&[&wishes[0], &wishes[1], "items"], scope, statement.start())
        };
        let check = match self.idiom(statement)? {
            Idiom::Jest | Idiom::Vitest => format!("expect({name}).not.toHaveLength(0)"),
            Idiom::Chai => format!("expect({name}).to.not.have.lengthOf(0)"),
            _ => self.assert_true(
                statement,
                &format!("{name}.length !== 0"),
                Some(&messages::no_items(variable, items.text())),
            )?,
        };
        let binding = if items.is_a_path() {
            String::new()
        } else {
            format!("const {name} = {}{end}\n", items.text())
        };
        let renaming = (!items.is_a_path()).then(|| Edit::replace(items.span().range(), name));
        let edits =
            [self.above(statement, &format!("{binding}{check}{end}"))?].into_iter().chain(renaming);
        Ok(Repair { is_guess: true, ..Repair::guard(messages::GUARD_LOOP, edits) })
    }

    pub fn guard_with_flag(&self, flag: &Flag) -> Proposal {
        let (first, last) = (self.statement(flag.clear_before), self.statement(flag.check_after));
        let (wish, owners) = match &flag.set_in {
            Flagged::Loop(at) => ("looped", vec![self.statement(*at)]),
            Flagged::Handlers(handlers) => {
                ("threw", handlers.iter().map(|it| self.tree.at(*it)).collect())
            }
            Flagged::Callback(at) => ("called", self.function_named_at(*at).into_iter().collect()),
        };
        let scope = first.function().unwrap_or(first).span().range();
        let (name, end) =
            (self.names.pick_for_scope(&[wish], scope, first.start()), self.semicolon(first));
        let mut edits = vec![self.above(first, &format!("let {name} = false{end}"))?];
        for owner in owners {
            edits.extend(self.at_start_of(owner, &format!("{name} = true{end}"))?);
        }
        edits.push(self.below(
            last,
            &format!("{}{end}", self.assert_true(first, &name, Some(flag.message))?),
        )?);
        Ok(Repair::guard(flag.summary, edits))
    }
}
