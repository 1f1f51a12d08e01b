//! Whether a media query holds on a desktop's screen.

use super::declarations::{Parsed, is_among};
use cssparser::{ParseError, Parser, Token};

const WIDTH_IN_PIXELS: f32 = 1280.0;
const PIXELS_PER_EM: f32 = 16.0;

pub(super) fn is_for_screen(queries: &mut Parser) -> bool {
    queries.is_exhausted() || queries.parse_comma_separated_ignoring_errors(query).contains(&true)
}

fn query(input: &mut Parser) -> Parsed<bool> {
    let (mut holds, mut is_negated) = (true, false);
    loop {
        match input.next()? {
            Token::Ident(word) if is_among(word, &["not"]) => is_negated = true,
            Token::Ident(word) => holds &= is_among(word, &["only", "all", "screen", "and"]),
            Token::ParenthesisBlock => holds &= input.parse_nested_block(width).unwrap_or(false),
            _ => return Err(ParseError::unexpected_token()),
        }
        if input.is_exhausted() {
            return Ok(holds != is_negated);
        }
    }
}

/// Other features single out other devices, and are taken not to hold.
fn width(input: &mut Parser) -> Parsed<bool> {
    let feature = input.expect_ident()?.to_ascii_lowercase();
    input.expect_colon()?;
    let pixels = match input.next()? {
        Token::Dimension { value, unit, .. } if is_among(unit, &["em", "rem"]) => {
            value * PIXELS_PER_EM
        }
        Token::Dimension { value, .. } | Token::Number { value, .. } => *value,
        _ => return Ok(false),
    };
    Ok(match &*feature {
        "min-width" | "min-device-width" => pixels <= WIDTH_IN_PIXELS,
        "max-width" | "max-device-width" => pixels >= WIDTH_IN_PIXELS,
        _ => false,
    })
}
