//! The font family that a block of CSS declarations sets.

use crate::{Charset, encoding::faces};
use cssparser::{
    AtRuleParser, CowRcStr, DeclarationParser, Delimiter, ParseError, Parser, ParserState,
    QualifiedRuleParser, RuleBodyItemParser, RuleBodyParser, Token,
};

const SYSTEM_FONTS: [&str; 6] =
    ["caption", "icon", "menu", "message-box", "small-caption", "status-bar"];
const BEFORE_SIZE: [&str; 7] =
    ["normal", "italic", "oblique", "small-caps", "bold", "bolder", "lighter"];
#[rustfmt::skip]
const SIZES: [&str; 10] = [
    "xx-small", "x-small", "small", "medium", "large", "x-large", "xx-large", "xxx-large", "smaller",
    "larger",
];

pub(super) type Parsed<T> = Result<T, ParseError<()>>;

#[derive(Clone, Copy)]
pub(super) enum Family {
    /// With the encoding that it implies, if any.
    Named(Option<Charset>),
    Inherit,
    /// Whatever the browser gives the element.
    Revert,
}

impl Family {
    pub fn of_list(list: &str) -> Self {
        Self::Named(faces::in_list(list.as_bytes()).map(|found| found.1))
    }
}

/// The last valid family of each importance.
#[derive(Clone, Copy, Default)]
pub(super) struct Declarations {
    pub normal: Option<Family>,
    pub important: Option<Family>,
}

impl Declarations {
    pub fn of_attribute(style: &str) -> Self {
        Self::parse(&mut Parser::new(style))
    }

    pub fn parse(input: &mut Parser) -> Self {
        let mut found = Self::default();
        RuleBodyParser::new(input, &mut found).for_each(drop);
        found
    }
}

impl<'i> DeclarationParser<'i> for Declarations {
    type Declaration = ();
    type Error = ();

    fn parse_value(
        &mut self,
        name: CowRcStr<'i>,
        input: &mut Parser<'i>,
        _: &ParserState,
    ) -> Parsed<()> {
        let is_shorthand = name.eq_ignore_ascii_case("font");
        if !is_shorthand && !name.eq_ignore_ascii_case("font-family") {
            return Err(ParseError::unexpected_token());
        }
        let family =
            input.parse_until_before(Delimiter::Bang, |input| family(input, is_shorthand))?;
        let is_important = input.try_parse(cssparser::parse_important).is_ok();
        input.expect_exhausted()?;
        *(if is_important { &mut self.important } else { &mut self.normal }) = Some(family);
        Ok(())
    }
}

impl AtRuleParser<'_> for Declarations {
    type Prelude = ();
    type AtRule = ();
    type Error = ();
}

impl QualifiedRuleParser<'_> for Declarations {
    type Prelude = ();
    type QualifiedRule = ();
    type Error = ();
}

impl RuleBodyItemParser<'_, (), ()> for Declarations {
    fn parse_declarations(&self) -> bool {
        true
    }

    fn parse_qualified(&self) -> bool {
        false
    }
}

/// Internet Explorer took `font-family: Kruti Dev 010`, `font-family: .VnTime` and `font: AcadNusx`,
/// which CSS does not. So a value that names a font encoding counts even where it is invalid.
fn family(input: &mut Parser, is_shorthand: bool) -> Parsed<Family> {
    if let Ok(family) = input.try_parse(|input| input.parse_entirely(|i| keyword(i, is_shorthand)))
    {
        return Ok(family);
    }
    let has_size = !is_shorthand || skip_to_list(input);
    let (list, is_valid) = list(input);
    match Family::of_list(&list) {
        Family::Named(None) if !(has_size && is_valid) => Err(ParseError::unexpected_token()),
        family => Ok(family),
    }
}

/// A value of one word that is no list. What a variable holds is taken for an ordinary font.
fn keyword(input: &mut Parser, is_shorthand: bool) -> Parsed<Family> {
    match input.next()? {
        Token::Ident(word) if is_among(word, &["inherit", "unset"]) => Ok(Family::Inherit),
        Token::Ident(word) if is_among(word, &["revert", "revert-layer"]) => Ok(Family::Revert),
        Token::Ident(word) if is_among(word, &["initial"]) => Ok(Family::Named(None)),
        Token::Ident(word) if is_shorthand && is_among(word, &SYSTEM_FONTS) => {
            Ok(Family::Named(None))
        }
        Token::Function(name) if is_among(name, &["var"]) => Ok(Family::Named(None)),
        _ => Err(ParseError::unexpected_token()),
    }
}

pub(super) fn is_among(word: &str, all: &[&str]) -> bool {
    all.iter().any(|known| word.eq_ignore_ascii_case(known))
}

/// Skips the shorthand's style, weight, size and line height. Gives whether there was a size.
fn skip_to_list(input: &mut Parser) -> bool {
    let mut has_size = false;
    loop {
        let before = input.state();
        match input.next() {
            Ok(Token::Dimension { .. } | Token::Percentage { .. }) => has_size = true,
            Ok(Token::Function(_)) if !has_size => has_size = true,
            Ok(Token::Ident(word)) if !has_size && is_among(word, &SIZES) => has_size = true,
            Ok(Token::Number { value, .. }) => has_size |= *value == 0.0,
            Ok(Token::Ident(word)) if is_among(word, &BEFORE_SIZE) => (),
            Ok(Token::Ident(word)) if word.ends_with("condensed") || word.ends_with("expanded") => {
            }
            Ok(Token::Delim('/')) => drop(input.next()),
            _ => {
                input.reset(&before);
                return has_size;
            }
        }
    }
}

/// The rest of the value without quotes, escapes and comments, and whether it starts as a list must.
fn list(input: &mut Parser) -> (String, bool) {
    let mut list = String::new();
    loop {
        let start = input.position();
        match input.next_including_whitespace_and_comments() {
            Ok(Token::Ident(name) | Token::QuotedString(name) | Token::Function(name)) => {
                list.push_str(name);
            }
            Ok(Token::Comment(_)) => (),
            Ok(_) => list.push_str(input.slice_from(start)),
            Err(_) => break,
        }
    }
    let is_valid = list.trim_ascii().starts_with(|first: char| !first.is_ascii_digit());
    (list, is_valid)
}
