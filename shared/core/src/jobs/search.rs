//! Finding a job by any part of its name, its correlation id or its URL.

use icu_normalizer::ComposingNormalizerBorrowed;

use super::JobRequest;

/// No URL, name or correlation id is longer.
const MAX_CHARACTERS: usize = 2048;

/// Text to look for. No character in it has a special meaning.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SearchText(String);

/// Gives all the ways to write a text one form, whatever their letter case and however their accents are encoded.
fn fold(text: &str) -> String {
    let normalizer = ComposingNormalizerBorrowed::new_nfkc();
    // Lower case alone would keep `ß` apart from `SS`, and upper case alone would keep it apart from `ẞ`.
    let upper = normalizer.normalize(text).to_lowercase().to_uppercase();
    // Turkish has `İ` as the capital of `i`.
    normalizer.normalize(&upper).replace('İ', "I")
}

impl SearchText {
    /// Blank text is refused, as it would match every job of a bulk change.
    pub fn parse(text: &str) -> Result<Self, String> {
        let text = text.trim();
        if text.is_empty() {
            Err("is blank; give some text to look for, or leave it out".to_owned())
        } else if text.chars().count() > MAX_CHARACTERS {
            Err(format!("is longer than {MAX_CHARACTERS} characters"))
        } else {
            Ok(Self(fold(text)))
        }
    }

    fn is_part_of(&self, text: &str) -> bool {
        fold(text).contains(&self.0)
    }

    pub(super) fn is_found_in(&self, request: &JobRequest) -> bool {
        request.name.as_ref().is_some_and(|name| self.is_part_of(name))
            || request.correlation_id.as_ref().is_some_and(|id| self.is_part_of(&id.0))
            || request.url.spellings().any(|url| self.is_part_of(&url))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn finds(search: &str, text: &str) -> bool {
        SearchText::parse(search).unwrap().is_part_of(text)
    }

    #[test]
    fn letter_case_and_the_encoding_of_accents_make_no_difference() {
        for spellings in [
            &["Größe", "größe", "GRÖSSE", "GRÖẞE", "grösse", "Gro\u{308}ße"][..],
            &["ΟΔΟΣ", "οδος", "οδοσ"],
            &["İstanbul", "istanbul", "ISTANBUL"],
            &["ışık", "IŞIK"],
            &["Счёт", "СЧЁТ"],
            &["ＡＢＣ１", "abc1"],
            &["한글", "\u{1112}\u{1161}\u{11ab}\u{1100}\u{1173}\u{11af}"],
            &["order 7", "Order\u{a0}7"],
        ] {
            for (search, text) in spellings.iter().flat_map(|a| spellings.iter().map(move |b| (a, b))) {
                assert!(finds(search, &format!("x{text}x")), "{search} in {text}");
            }
        }
    }

    #[test]
    fn other_letters_do_not_match_and_no_character_is_a_wildcard() {
        for (search, text) in
            [("Grosse", "Größe"), ("a%c", "abc"), ("a_c", "abc"), ("a.c", "abc"), ("*", "abc")]
        {
            assert!(!finds(search, text), "{search} in {text}");
        }
    }

    #[test]
    fn space_around_the_text_is_ignored_and_blank_text_is_refused() {
        assert!(finds(" abc\r\n", "abc"));
        assert!(SearchText::parse(" \u{a0}\t").unwrap_err().contains("blank"));
    }
}
