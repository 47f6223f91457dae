//! Exact amounts of money.

use std::fmt;

use crate::stored::stored_as_text;

const WHOLE_DIGITS: i64 = 18;
const FRACTION_DIGITS: i64 = 10;

/// A count of ten-billionths. Twenty-eight digits times a percentage fit an `i128` with room to spare,
/// where a 96-bit decimal would round.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Amount(i128);

impl Amount {
    /// Reads a decimal, with an exponent if it has one: JSON writers give `1e-7` for small numbers.
    pub fn parse(text: &str) -> Result<Self, String> {
        let malformed =
            || "must be a decimal like 1234.50, with a dot and no other separator or symbol".to_owned();
        let (number, exponent) = text.trim().split_once(['e', 'E']).unwrap_or((text.trim(), "0"));
        let exponent = i64::from(exponent.parse::<i32>().map_err(|_| malformed())?);
        let unsigned = number.strip_prefix(['-', '+']).unwrap_or(number);
        let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, "0"));
        if ![whole, fraction]
            .iter()
            .all(|part| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit()))
        {
            return Err(malformed());
        }
        let all = format!("{whole}{fraction}");
        let kept = all.trim_end_matches('0');
        // The value is `digits` times ten to the `power`.
        let digits = kept.trim_start_matches('0');
        let power = exponent + whole.len() as i64 - kept.len() as i64;
        if digits.is_empty() {
            return Ok(Self(0));
        }
        if power < -FRACTION_DIGITS {
            return Err(format!("has more than {FRACTION_DIGITS} fraction digits; round it first"));
        }
        if digits.len() as i64 + power > WHOLE_DIGITS {
            return Err(format!("has more than {WHOLE_DIGITS} whole digits"));
        }
        let units =
            digits.parse::<i128>().map_err(|_| malformed())? * 10_i128.pow((power + FRACTION_DIGITS) as u32);
        Ok(Self(if number.starts_with('-') { -units } else { units }))
    }

    /// A stored amount always has ten fraction digits.
    fn from_stored(text: &str) -> Option<Self> {
        let (whole, fraction) = text.split_once('.').filter(|(_, fraction)| fraction.len() == 10)?;
        format!("{whole}{fraction}").parse().ok().map(Self)
    }

    pub fn is_negative(self) -> bool {
        self.0 < 0
    }

    pub fn reaches(self, percent: u32, of: Self) -> bool {
        self.0.saturating_mul(100) >= of.0.saturating_mul(percent.into())
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.is_negative() { "-" } else { "" };
        let units = self.0.unsigned_abs();
        let one = 10_u128.pow(10);
        write!(f, "{sign}{}.{:010}", units / one, units % one)
    }
}

stored_as_text!(Amount);

#[cfg(test)]
mod tests {
    use super::*;

    fn amount(text: &str) -> Amount {
        Amount::parse(text).unwrap()
    }

    #[test]
    fn amounts_are_read_exactly_and_written_with_ten_digits() {
        for (text, written) in [
            ("20", "20.0000000000"),
            ("-0.5", "-0.5000000000"),
            ("-0", "0.0000000000"),
            ("1e-7", "0.0000001000"),
            ("1.5E+3", "1500.0000000000"),
            ("007.100000000000", "7.1000000000"),
            ("999999999999999999.9999999999", "999999999999999999.9999999999"),
        ] {
            assert_eq!(amount(text).to_string(), written);
        }
    }

    #[test]
    fn what_would_need_rounding_or_guessing_is_refused() {
        for text in [
            "0.00000000001",
            "1e18",
            "1e-11",
            "1e99999999999",
            "1,5",
            "1,000.00",
            "$5",
            "",
            "NaN",
            "--1",
            "1_0",
        ] {
            assert!(Amount::parse(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_percentage_of_28_digits_neither_overflows_nor_rounds() {
        let limit = amount("999999999999999999.9999999999");
        // 99% of it is 989999999999999999.999999999901.
        assert!(!amount("989999999999999999.9999999999").reaches(99, limit));
        assert!(amount("990000000000000000").reaches(99, limit));
        assert!(limit.reaches(100, limit));
    }
}
