//! JSON numbers, compared without losing digits.

use std::cmp::Ordering;

use bigdecimal::BigDecimal;

/// Whether JSON spells a number so, whatever its size.
pub fn is_json(digits: &str) -> bool {
    let starts_right = digits.starts_with(|first: char| first.is_ascii_digit() || first == '-');
    starts_right && digits.trim_end() == digits && serde_json::from_str::<serde::de::IgnoredAny>(digits).is_ok()
}

pub fn approximate(digits: &str) -> f64 {
    digits.parse().unwrap_or(f64::NAN)
}

pub fn compare(left: &str, right: &str) -> Ordering {
    if left == right {
        return Ordering::Equal;
    }
    // Rounding keeps order, so only a tie needs the exact values.
    match approximate(left).partial_cmp(&approximate(right)) {
        Some(Ordering::Equal) | None => left.parse::<BigDecimal>().ok().cmp(&right.parse().ok()),
        Some(order) => order,
    }
}

pub fn is_integer(digits: &str) -> bool {
    !digits.contains(['.', 'e', 'E'])
        || digits.parse::<BigDecimal>().is_ok_and(|exact| exact.normalized().fractional_digit_count() <= 0)
}

/// The least common multiple of two positive decimals, if it is of a reasonable size.
pub fn least_common_multiple(left: &str, right: &str) -> Option<String> {
    use bigdecimal::ToPrimitive;
    let (left, right): (BigDecimal, BigDecimal) = (left.parse().ok()?, right.parse().ok()?);
    let scales = [left.fractional_digit_count(), right.fractional_digit_count()];
    if scales.iter().any(|scale| scale.unsigned_abs() > 18) {
        return None;
    }
    let scale = scales[0].max(scales[1]).max(0);
    let units = |number: &BigDecimal| number.with_scale(scale).into_bigint_and_scale().0.to_u128();
    let (left, right) = (units(&left)?, units(&right)?);
    let (mut divisor, mut rest) = (left, right);
    while rest != 0 {
        (divisor, rest) = (rest, divisor % rest);
    }
    let multiple = left.checked_div(divisor)?.checked_mul(right)?;
    Some(BigDecimal::new(multiple.into(), scale).normalized().to_plain_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_beyond_a_float_count() {
        assert!(compare("9007199254740993", "9007199254740992").is_gt());
        assert!(compare("1.0", "1").is_eq());
        assert!(is_integer("1.50e1") && !is_integer("1.0000000000000000001"));
    }

    #[test]
    fn common_multiples_of_decimals() {
        assert_eq!(least_common_multiple("0.25", "0.1").as_deref(), Some("0.5"));
        assert_eq!(least_common_multiple("4", "10").as_deref(), Some("20"));
        assert_eq!(least_common_multiple("1e999", "3"), None);
    }
}
