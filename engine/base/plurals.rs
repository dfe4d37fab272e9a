//! The plural rules of the Unicode CLDR, for counting and for ordering.

use icu_locale::LanguageIdentifier;
use icu_plurals::{PluralCategory, PluralRuleType, PluralRules};

const CATEGORIES: [&str; 6] = ["zero", "one", "two", "few", "many", "other"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counting {
    /// One, two, three.
    Cardinal,
    /// First, second, third.
    Ordinal,
}

enum Rules {
    Icu(PluralRules),
    /// ICU4X's built-in data leaves out the smaller languages, such as Yiddish.
    Older(intl_pluralrules::PluralRules),
}

impl Rules {
    fn of(tag: &str, counting: Counting) -> Option<Self> {
        // No script has rules of its own, and only one region.
        let tag = if tag.starts_with("pt-PT") { "pt-PT" } else { super::primary(tag) };
        let (sort, older_sort) = match counting {
            Counting::Cardinal => {
                (PluralRuleType::Cardinal, intl_pluralrules::PluralRuleType::CARDINAL)
            }
            Counting::Ordinal => {
                (PluralRuleType::Ordinal, intl_pluralrules::PluralRuleType::ORDINAL)
            }
        };
        let language = tag.parse::<LanguageIdentifier>().ok()?;
        let rules = PluralRules::try_new(language.into(), sort.into()).ok()?;
        if rules.categories().nth(1).is_some() {
            return Some(Self::Icu(rules));
        }
        let language = tag.parse::<unic_langid::LanguageIdentifier>().ok()?;
        intl_pluralrules::PluralRules::create(language, older_sort).ok().map(Self::Older)
    }

    fn category(&self, written: &str) -> Option<&'static str> {
        use intl_pluralrules::PluralCategory::*;
        let category = match self {
            Self::Icu(rules) => {
                rules.category_for(&written.parse::<fixed_decimal::Decimal>().ok()?)
            }
            Self::Older(rules) => match rules.select(written).ok()? {
                ZERO => PluralCategory::Zero,
                ONE => PluralCategory::One,
                TWO => PluralCategory::Two,
                FEW => PluralCategory::Few,
                MANY => PluralCategory::Many,
                OTHER => PluralCategory::Other,
            },
        };
        Some(name(category))
    }
}

fn name(category: PluralCategory) -> &'static str {
    match category {
        PluralCategory::Zero => "zero",
        PluralCategory::One => "one",
        PluralCategory::Two => "two",
        PluralCategory::Few => "few",
        PluralCategory::Many => "many",
        PluralCategory::Other => "other",
    }
}

pub fn plural_categories(language: &str, counting: Counting) -> Vec<&'static str> {
    match Rules::of(language, counting) {
        None => vec!["other"],
        Some(Rules::Icu(rules)) => rules.categories().map(name).collect(),
        // These do not list their categories, and each has one of these numbers in it.
        Some(rules) => {
            let samples = (0..=200).map(|number| number.to_string());
            let samples = samples.chain(["0.5", "1000000"].map(str::to_owned));
            let found: Vec<&str> = samples.filter_map(|sample| rules.category(&sample)).collect();
            CATEGORIES.into_iter().filter(|category| found.contains(category)).collect()
        }
    }
}

/// Takes the number as it is written, since `1` and `1.0` can be in different categories.
pub fn plural_category(language: &str, counting: Counting, written: &str) -> &'static str {
    Rules::of(language, counting).and_then(|rules| rules.category(written)).unwrap_or("other")
}
