//! Conditions. As with expressions, the constructors fold what is constant.

use std::ops::Not;

use super::expr::Expr;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Relation {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

/// Parts are tested from the left, and only as far as needed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Cond {
    Compare(Relation, Expr, Expr),
    /// True if empty.
    All(Vec<Cond>),
    /// False if empty.
    Any(Vec<Cond>),
}

impl Expr {
    pub fn equals(&self, other: impl Into<Self>) -> Cond {
        Cond::Compare(Relation::Equal, self.clone(), other.into())
    }

    pub fn less_than(&self, other: impl Into<Self>) -> Cond {
        Cond::Compare(Relation::Less, self.clone(), other.into())
    }

    pub fn at_most(&self, other: impl Into<Self>) -> Cond {
        Cond::Compare(Relation::AtMost, self.clone(), other.into())
    }

    pub fn greater_than(&self, other: impl Into<Self>) -> Cond {
        Cond::Compare(Relation::Greater, self.clone(), other.into())
    }

    pub fn at_least(&self, other: impl Into<Self>) -> Cond {
        Cond::Compare(Relation::AtLeast, self.clone(), other.into())
    }
}

impl Relation {
    pub fn holds(self, order: std::cmp::Ordering) -> bool {
        match self {
            Self::Equal => order.is_eq(),
            Self::Unequal => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::AtLeast => order.is_ge(),
        }
    }

    fn opposite(self) -> Self {
        match self {
            Self::Equal => Self::Unequal,
            Self::Unequal => Self::Equal,
            Self::Less => Self::AtLeast,
            Self::AtMost => Self::Greater,
            Self::Greater => Self::AtMost,
            Self::AtLeast => Self::Less,
        }
    }
}

impl Cond {
    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut kept = Vec::new();
        for part in parts {
            match (part.fixed(), part) {
                (Some(true), _) => {}
                (Some(false), _) => return Self::Any(Vec::new()),
                (None, Self::All(inner)) => kept.extend(inner),
                (None, part) => kept.push(part),
            }
        }
        match kept.len() {
            1 => kept.remove(0),
            _ => Self::All(kept),
        }
    }

    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        !Self::all(parts.into_iter().map(Not::not))
    }

    pub fn and(self, other: Self) -> Self {
        Self::all([self, other])
    }

    pub fn or(self, other: Self) -> Self {
        Self::any([self, other])
    }

    /// Its truth, if that plainly depends on no variable.
    pub fn fixed(&self) -> Option<bool> {
        match self {
            Self::Compare(relation, left, right) => {
                Some(relation.holds(left.number()?.cmp(right.number()?)))
            }
            Self::All(parts) => parts.is_empty().then_some(true),
            Self::Any(parts) => parts.is_empty().then_some(false),
        }
    }
}

impl Not for Cond {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Compare(relation, left, right) => Self::Compare(relation.opposite(), left, right),
            Self::All(parts) => Self::Any(parts.into_iter().map(Not::not).collect()),
            Self::Any(parts) => Self::All(parts.into_iter().map(Not::not).collect()),
        }
    }
}
