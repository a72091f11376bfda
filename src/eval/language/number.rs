//! Numbers. Terraform's are binary floats of 53 to 512 bits, depending on where they came from,
//! so arithmetic is done only where every one of those precisions gives the same digits.

use std::cmp::Ordering;

use compact_str::{CompactString, ToCompactString, format_compact};

use super::stop::{OrStop, Stop, require};
use crate::eval::cutoff::Cutoff;

/// 512 bits keep some 150 digits.
const MAX_DIGITS: usize = 140;
/// Past what a double holds.
const MAX_EXPONENT: i32 = 400;
/// What 53 bits keep.
const SAFE_DIGITS: usize = 15;
const SAFE_INTEGER: i128 = 1 << 53;
/// Arithmetic is on multiples of 2^-20.
const FRACTION_BITS: u32 = 20;
const ONE: i128 = 1 << FRACTION_BITS;

/// Plain decimal digits, without needless zeros.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Number(CompactString);

impl Number {
    /// `None` if it is no number, or one that cannot be held exactly.
    pub fn parse(text: &str) -> Option<Self> {
        Self::read(text).ok()
    }

    pub(super) fn read(text: &str) -> OrStop<Self> {
        // Most numbers are written as they are held.
        if let [b'1'..=b'9', rest @ ..] = text.as_bytes()
            && rest.len() < MAX_DIGITS
            && rest.iter().all(u8::is_ascii_digit)
        {
            return Ok(Self(text.into()));
        }
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
        require(!matches!(unsigned, "inf" | "Inf"), Stop::Opaque)?;
        let (mantissa, exponent) =
            unsigned.split_once(['e', 'E', 'p', 'P']).unwrap_or((unsigned, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let digits = format_compact!("{whole}{fraction}");
        let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|it| it.is_ascii_digit());
        let unsigned_exponent = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
        require(is_digits(&digits) && is_digits(unsigned_exponent), Stop::Error)?;
        require(!unsigned.contains(['p', 'P']), Stop::Opaque)?;
        let exponent = exponent.parse::<i16>().map_err(|_| Stop::Opaque)?;
        require(Cutoff::Digits.admits(digits.len(), MAX_EXPONENT as usize), Stop::Opaque)?;
        let leading_zeros = digits.len() - digits.trim_start_matches('0').len();
        let point = whole.len() as i32 - leading_zeros as i32 + i32::from(exponent);
        Self::of_digits(text.starts_with('-'), digits.trim_matches('0'), point)
    }

    /// `point` is how many of the digits stand before the decimal point.
    fn of_digits(is_negative: bool, digits: &str, point: i32) -> OrStop<Self> {
        if digits.is_empty() {
            return if is_negative { Err(Stop::Opaque) } else { Ok(0.into()) };
        }
        require(Cutoff::Digits.admits(digits.len(), MAX_DIGITS), Stop::Opaque)?;
        require(
            Cutoff::Digits.admits(point.unsigned_abs() as usize, MAX_EXPONENT as usize),
            Stop::Opaque,
        )?;
        let (sign, places) = (if is_negative { "-" } else { "" }, point.unsigned_abs() as usize);
        Ok(Self(if point <= 0 {
            format_compact!("{sign}0.{}{digits}", "0".repeat(places))
        } else if places >= digits.len() {
            format_compact!("{sign}{digits:0<places$}")
        } else {
            format_compact!("{sign}{}.{}", &digits[..places], &digits[places..])
        }))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub(super) fn is_negative(&self) -> bool {
        self.0.starts_with('-')
    }

    /// The digits before and after the point.
    pub(super) fn halves(&self) -> (&str, &str) {
        let unsigned = self.0.trim_start_matches('-');
        unsigned.split_once('.').unwrap_or((unsigned, ""))
    }

    /// An error if it has a fraction.
    pub(super) fn integer(&self) -> OrStop<i64> {
        require(self.halves().1.is_empty(), Stop::Error)?;
        self.0.parse().map_err(|_| Stop::Opaque)
    }

    pub(super) fn negated(&self) -> OrStop<Self> {
        // Terraform has a negative zero, and prints it.
        require(self.0 != "0", Stop::Opaque)?;
        let positive = self.0.strip_prefix('-').map(CompactString::from);
        Ok(Self(positive.unwrap_or_else(|| format_compact!("-{}", self.0))))
    }

    pub(super) fn rounded(&self, is_upward: bool) -> OrStop<Self> {
        let (whole, fraction) = self.halves();
        require(whole.len() + fraction.len() <= SAFE_DIGITS, Stop::Opaque)?;
        let is_outward = !fraction.is_empty() && is_upward != self.is_negative();
        let size = whole.parse::<i64>().map_err(|_| Stop::Opaque)? + i64::from(is_outward);
        Ok(if self.is_negative() { -size } else { size }.into())
    }

    pub(super) fn plus(&self, other: &Self) -> OrStop<Self> {
        self.combine(other, i128::checked_add)
    }

    pub(super) fn minus(&self, other: &Self) -> OrStop<Self> {
        self.combine(other, i128::checked_sub)
    }

    pub(super) fn times(&self, other: &Self) -> OrStop<Self> {
        self.combine(other, |a, b| {
            let product = a.checked_mul(b).filter(|&product| product != 0 || a.min(b) >= 0)?;
            (product % ONE == 0).then_some(product / ONE)
        })
    }

    pub(super) fn over(&self, other: &Self) -> OrStop<Self> {
        self.combine(other, |a, b| {
            ((a * ONE).checked_rem(b)? == 0 && (a != 0 || b > 0)).then(|| a * ONE / b)
        })
    }

    pub(super) fn modulo(&self, other: &Self) -> OrStop<Self> {
        self.combine(other, |a, b| a.checked_rem(b).filter(|_| a.abs().max(b.abs()) < SAFE_INTEGER))
    }

    fn combine(&self, other: &Self, operate: fn(i128, i128) -> Option<i128>) -> OrStop<Self> {
        let (a, b) = (self.fixed()?, other.fixed()?);
        let result = operate(a, b).ok_or(Stop::Opaque)?;
        let (whole, fraction) = (result.abs() / ONE, result.abs() % ONE);
        if fraction == 0 {
            // An operand that needs more than 53 bits has at least 64, and so has the result.
            let is_wide = a.abs().max(b.abs()) / ONE >= SAFE_INTEGER;
            require(is_wide || whole < SAFE_INTEGER, Stop::Opaque)?;
            return i64::try_from(result / ONE).map(Self::from).map_err(|_| Stop::Opaque);
        }
        let sign = if result < 0 { "-" } else { "" };
        let decimals = fraction * 5_i128.pow(FRACTION_BITS);
        let number = Self::read(&format!("{sign}{whole}.{decimals:020}"))?;
        require(number.0.len() <= SAFE_DIGITS, Stop::Opaque).map(|()| number)
    }

    fn fixed(&self) -> OrStop<i128> {
        let digits = self.0.replace('.', "").parse::<i64>().map_err(|_| Stop::Opaque)?;
        let scale = 10_i128.checked_pow(self.halves().1.len() as u32).ok_or(Stop::Opaque)?;
        let scaled = i128::from(digits) * ONE;
        require(scaled % scale == 0, Stop::Opaque).map(|()| scaled / scale)
    }
}

impl From<i64> for Number {
    fn from(integer: i64) -> Self {
        Self(integer.to_compact_string())
    }
}

impl Ord for Number {
    fn cmp(&self, other: &Self) -> Ordering {
        let (own, others) = (self.halves(), other.halves());
        let by_size = (own.0.len(), own).cmp(&(others.0.len(), others));
        let by_sign = other.is_negative().cmp(&self.is_negative());
        by_sign.then(if self.is_negative() { by_size.reverse() } else { by_size })
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// As Terraform converts it to a string.
impl std::fmt::Display for Number {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(out)
    }
}
