//! An expression such as `expect(total).not.toBe(3)`, as a list of its links.

use super::{Kind, Node};

#[derive(Clone)]
pub struct Chain<'a> {
    /// What the chain starts from: `expect`.
    pub root: Node<'a>,
    /// The call of the root itself: `expect(total)`.
    pub call: Option<Node<'a>>,
    pub links: Vec<Link<'a>>,
}

#[derive(Clone, Copy)]
pub struct Link<'a> {
    /// Empty for a call of a call's result, and for a computed property.
    pub name: &'a str,
    /// The chain up to this link's name.
    pub member: Node<'a>,
    pub call: Option<Node<'a>>,
}

impl<'a> Chain<'a> {
    pub fn of(whole: Node<'a>) -> Self {
        let (mut links, mut node, mut call) = (Vec::new(), whole, None);
        loop {
            match node.kind() {
                Kind::Call => links.extend(call.replace(node).map(|outer| Link {
                    name: "",
                    member: node,
                    call: Some(outer),
                })),
                Kind::Member | Kind::Index => {
                    links.push(Link { name: node.last_name(), member: node, call: call.take() })
                }
                _ => break,
            }
            node = node.first();
        }
        links.reverse();
        Self { root: node, call, links }
    }

    pub fn has(&self, names: &[&str]) -> bool {
        self.links.iter().any(|it| names.contains(&it.name))
    }
}

impl<'a> Link<'a> {
    pub fn argument(self, position: usize) -> Option<Node<'a>> {
        self.call?.arguments().nth(position)
    }
}

impl<'a> Node<'a> {
    /// The longest chain that starts with this node.
    pub fn whole_chain(self) -> Self {
        let longer = |it: &Self| {
            it.parent().filter(|outer| {
                matches!(outer.kind(), Kind::Call | Kind::Member | Kind::Index)
                    && outer.first() == *it
            })
        };
        std::iter::successors(Some(self), longer).last().unwrap_or(self)
    }

    /// Whether it is a call or a property that no further link follows.
    pub fn ends_a_chain(self) -> bool {
        let is_a_link = |it: Self| matches!(it.kind(), Kind::Call | Kind::Member | Kind::Index);
        is_a_link(self) && !self.parent().is_some_and(|it| is_a_link(it) && it.first() == self)
    }
}
