//! Expressions such as `2n - k + 1`, which stay so until a value is asked for.

/// The value of each variable.
pub type Scope<'a> = &'a [(char, i128)];

/// A row and a column.
pub type Point = [Affine; 2];

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Affine {
    pub constant: i128,
    /// Each variable once, in alphabetical order, with a coefficient that is not 0.
    terms: Vec<(char, i128)>,
}

impl Affine {
    pub fn variable(name: char) -> Self {
        Self {
            constant: 0,
            terms: vec![(name, 1)],
        }
    }

    pub fn terms(&self) -> &[(char, i128)] {
        &self.terms
    }

    pub fn variables(&self) -> impl Iterator<Item = char> {
        self.terms.iter().map(|&(name, _)| name)
    }

    pub fn coefficient(&self, name: char) -> i128 {
        let term = self.terms.iter().find(|(known, _)| *known == name);
        term.map_or(0, |&(_, coefficient)| coefficient)
    }

    /// The value, if it has no variable.
    pub fn fixed(&self) -> Option<i128> {
        self.terms.is_empty().then_some(self.constant)
    }

    /// `self + times * other`, or `None` on overflow.
    pub fn plus(mut self, times: i128, other: &Self) -> Option<Self> {
        self.constant = self
            .constant
            .checked_add(times.checked_mul(other.constant)?)?;
        for &(name, coefficient) in &other.terms {
            let sum = self
                .coefficient(name)
                .checked_add(times.checked_mul(coefficient)?)?;
            self.terms.retain(|(known, _)| *known != name);
            self.terms.extend((sum != 0).then_some((name, sum)));
        }
        self.terms.sort_unstable();
        Some(self)
    }

    /// `None` on overflow, or if a variable has no value.
    #[inline]
    pub fn at(&self, scope: Scope) -> Option<i128> {
        self.terms
            .iter()
            .try_fold(self.constant, |sum, &(name, coefficient)| {
                let (_, value) = scope.iter().find(|(known, _)| *known == name)?;
                sum.checked_add(if coefficient == 1 {
                    *value
                } else {
                    coefficient.checked_mul(*value)?
                })
            })
    }
}

impl From<i128> for Affine {
    fn from(constant: i128) -> Self {
        Self {
            constant,
            terms: Vec::new(),
        }
    }
}
