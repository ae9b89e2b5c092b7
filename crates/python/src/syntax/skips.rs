//! Repairs that turn a test which silently checks nothing into an explicit skip.

use greenrot_repair::{Edit, Proposal, Repair};

use super::idiom::Idiom;
use super::module::range;
use super::place::Place;
use crate::ast::last_name;

pub fn skip(place: &Place, reason: &str) -> Proposal {
    let managers = place.around().filter_map(|(outer, _)| outer.statement().as_with_stmt());
    let mut managers =
        managers.flat_map(|it| &it.items).filter_map(|it| last_name(&it.context_expr));
    if managers.any(|name| matches!(name, "subTest" | "test")) {
        return Err("a skip there would end only the subtest".into());
    }
    let skip = Idiom::at(place).skip(place.module);
    let edit = Edit::replace(range(place.statement()), skip.with_message(place.module, reason));
    Ok(Repair::new(format!("use `{}`", skip.code), [edit]).importing(skip.import))
}

pub fn skip_otherwise(place: &Place, reason: &str) -> Proposal {
    let (module, statement) = (place.module, place.statement());

    let skip = Idiom::at(place).skip(module);
    let call = skip.with_message(module, reason);
    let edit =
        module.after(statement, &format!("else:\n{}{call}", module.unit(statement)))?.into_clause();
    Ok(Repair::new(format!("use `{}` where the condition does not hold", skip.code), [edit])
        .importing(skip.import))
}
