//! Integer expressions and conditions. The constructors fold constants, so that code reads well.

use std::ops::{Add, Div, Mul, Neg, Not, RangeInclusive, Rem, Sub};
use std::rc::Rc;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};
use piecewalk_core::math::affine::Affine;

pub type Name = Rc<str>;

/// An integer of any size. `/` and `%` round down, and need a positive divisor.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Expr(Rc<Node>);

#[derive(Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Number(BigInt),
    Variable(Name),
    Negated(Expr),
    Abs(Expr),
    Binary(Operator, Expr, Expr),
    Select(Cond, Expr, Expr),
    Call(Name, Vec<Expr>),
    /// An entry of a table, an array or a map.
    Entry(Name, Vec<Expr>),
    /// The author's word that a value stays in a range.
    Within(Expr, RangeInclusive<i128>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Add,
    Sub,
    Mul,
    Div,
    Mod,
    Min,
    Max,
}

impl Operator {
    /// `None` if a divisor is not positive.
    pub fn apply(self, left: &BigInt, right: &BigInt) -> Option<BigInt> {
        Some(match self {
            Self::Div | Self::Mod if !right.is_positive() => return None,
            Self::Add => left + right,
            Self::Sub => left - right,
            Self::Mul => left * right,
            Self::Div => left.div_floor(right),
            Self::Mod => left.mod_floor(right),
            Self::Min => left.min(right).clone(),
            Self::Max => left.max(right).clone(),
        })
    }
}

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
    pub(super) fn new(node: Node) -> Self {
        Self(Rc::new(node))
    }

    pub fn node(&self) -> &Node {
        &self.0
    }

    pub fn variable(name: impl ToString) -> Self {
        Self::new(Node::Variable(name.to_string().into()))
    }

    pub fn number(&self) -> Option<&BigInt> {
        match self.node() {
            Node::Number(number) => Some(number),
            _ => None,
        }
    }

    pub fn abs(&self) -> Self {
        match self.node() {
            Node::Number(number) => number.abs().into(),
            Node::Negated(inner) | Node::Abs(inner) => inner.abs(),
            _ => Self::new(Node::Abs(self.clone())),
        }
    }

    pub fn min(&self, other: impl Into<Self>) -> Self {
        Self::binary(Operator::Min, self.clone(), other.into())
    }

    pub fn max(&self, other: impl Into<Self>) -> Self {
        Self::binary(Operator::Max, self.clone(), other.into())
    }

    /// Only the chosen value is computed.
    pub fn select(condition: Cond, then: impl Into<Self>, otherwise: impl Into<Self>) -> Self {
        match condition.fixed() {
            Some(true) => then.into(),
            Some(false) => otherwise.into(),
            None => Self::new(Node::Select(condition, then.into(), otherwise.into())),
        }
    }

    /// States a range that interval arithmetic cannot see. The evaluator checks it.
    pub fn within(&self, range: RangeInclusive<i128>) -> Self {
        match self.number() {
            Some(_) => self.clone(),
            None => Self::new(Node::Within(self.clone(), range)),
        }
    }

    pub fn equals(&self, other: impl Into<Self>) -> Cond {
        Cond::Compare(Relation::Equal, self.clone(), other.into())
    }

    pub fn differs_from(&self, other: impl Into<Self>) -> Cond {
        Cond::Compare(Relation::Unequal, self.clone(), other.into())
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

    /// The opposite of a term that would be written with a leading minus.
    fn without_minus(&self) -> Option<Self> {
        match self.node() {
            Node::Number(number) if number.is_negative() => Some((-number).into()),
            Node::Negated(inner) => Some(inner.clone()),
            Node::Binary(Operator::Mul, left, right) => Some(left.without_minus()? * right),
            _ => None,
        }
    }

    fn binary(operator: Operator, left: Self, right: Self) -> Self {
        use Operator::{Add, Div, Mod, Mul, Sub};
        if let (Some(left), Some(right)) = (left.number(), right.number())
            && let Some(value) = operator.apply(left, right)
        {
            return value.into();
        }
        let is_zero = |side: &Self| side.number().is_some_and(Zero::is_zero);
        let is_one = |side: &Self| side.number().is_some_and(One::is_one);
        match (operator, right.without_minus()) {
            (Add | Sub, _) if is_zero(&right) => left,
            (Add, _) if is_zero(&left) => right,
            (Sub, _) if is_zero(&left) => -right,
            (Add, Some(opposite)) => left - opposite,
            (Sub, Some(opposite)) => left + opposite,
            (Mul, _) if right.number().is_some() => right * left,
            (Mul, _) if is_zero(&left) => left,
            (Mul, _) if is_one(&left) => right,
            (Mul, _) if left.number() == Some(&BigInt::from(-1)) => -right,
            (Div, _) if is_one(&right) => left,
            (Mod, _) if is_one(&right) => 0.into(),
            _ => Self::new(Node::Binary(operator, left, right)),
        }
    }
}

impl Neg for Expr {
    type Output = Self;

    fn neg(self) -> Self {
        match self.node() {
            Node::Number(number) => (-number).into(),
            Node::Negated(inner) => inner.clone(),
            _ => Self::new(Node::Negated(self)),
        }
    }
}

impl Neg for &Expr {
    type Output = Expr;

    fn neg(self) -> Expr {
        -self.clone()
    }
}

macro_rules! operators {
    ($($name:ident $method:ident $operator:ident),*) => {$(
        impl<T: Into<Expr>> $name<T> for Expr {
            type Output = Expr;

            fn $method(self, other: T) -> Expr {
                Expr::binary(Operator::$operator, self, other.into())
            }
        }

        impl<T: Into<Expr>> $name<T> for &Expr {
            type Output = Expr;

            fn $method(self, other: T) -> Expr {
                Expr::binary(Operator::$operator, self.clone(), other.into())
            }
        }
    )*};
}

operators!(Add add Add, Sub sub Sub, Mul mul Mul, Div div Div, Rem rem Mod);

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl From<$number> for Expr {
            fn from(number: $number) -> Self {
                Self::new(Node::Number(number.into()))
            }
        }
    )*};
}

numbers!(i32, i64, i128, u32, u64, usize, BigInt);

impl From<&Expr> for Expr {
    fn from(expr: &Expr) -> Self {
        expr.clone()
    }
}

impl From<&Affine> for Expr {
    /// Positive terms come first, as in `n - x - 1` and `3 - x`.
    fn from(affine: &Affine) -> Self {
        let mut terms = affine.terms().to_vec();
        terms.sort_by_key(|&(_, coefficient)| coefficient < 0);
        let constant_leads = affine.constant > 0 && terms.iter().all(|term| term.1 < 0);
        let leading = if constant_leads { affine.constant } else { 0 };
        let mut sum = Self::from(leading);
        for (name, coefficient) in terms {
            sum = sum + Self::variable(name) * coefficient;
        }
        sum + (affine.constant - leading)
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
