//! Makes `2` and `2.0` the same case of a `switch`, as they are the same to `==`. Rhai tells them
//! apart, and a KB's numbers all reach a script as floats. Its tree cannot be edited, so each such
//! case is given its twin in the text: `2 =>` becomes `2.0 | 2 =>`.

use rhai::{Position, Token};

/// Text that is put in before a line and column of the script as it was written.
struct Insertion {
    line: usize,
    column: usize,
    text: String,
}

/// In the order of the text.
#[derive(Default)]
pub struct Twins(Vec<Insertion>);

fn twin(token: &Token) -> Option<String> {
    let (whole, twin) = match token {
        &Token::IntegerConstant(whole) => (whole, format!("{whole}.0 | ")),
        Token::FloatConstant(float) if float.0.fract() == 0.0 => {
            (*float.0 as i64, format!("{} | ", *float.0 as i64))
        }
        _ => return None,
    };
    // Larger numbers have no exact twin.
    (whole.unsigned_abs() < 1 << f64::MANTISSA_DIGITS).then_some(twin)
}

fn is_part_of_a_case(token: &Token) -> bool {
    use Token::*;
    matches!(
        token,
        IntegerConstant(_)
            | FloatConstant(_)
            | StringConstant(_)
            | CharConstant(_)
            | True
            | False
            | Unit
            | Pipe
            | ExclusiveRange
            | InclusiveRange
    )
}

impl Twins {
    pub fn find(tokens: &[(Token, Position)]) -> Self {
        let mut insertions = Vec::new();
        for (end, _) in tokens
            .iter()
            .enumerate()
            .filter(|(_, (token, _))| matches!(token, Token::DoubleArrow | Token::If))
        {
            let Some(before) =
                tokens[..end].iter().rposition(|(token, _)| !is_part_of_a_case(token))
            else {
                continue;
            };
            // After anything else, these are the end of a guard.
            if !matches!(tokens[before].0, Token::LeftBrace | Token::RightBrace | Token::Comma) {
                continue;
            }
            for case in tokens[before + 1..end].split(|(token, _)| *token == Token::Pipe) {
                if let [(number, position)] = case
                    && let Some((line, column)) = position.line().zip(position.position())
                {
                    insertions.extend(twin(number).map(|text| Insertion { line, column, text }));
                }
            }
        }
        Self(insertions)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn insert_into(&self, text: &str) -> String {
        let (mut insertions, mut edited) = (self.0.iter().peekable(), String::new());
        for (line, number) in text.split_inclusive('\n').zip(1..) {
            for (letter, column) in line.chars().zip(1..) {
                let due = insertions.next_if(|next| (next.line, next.column) == (number, column));
                edited.extend(due.map(|insertion| &*insertion.text));
                edited.push(letter);
            }
        }
        edited
    }

    /// Where a position in the edited text is in the script as it was written.
    pub fn as_written(&self, position: Position) -> Position {
        let Some((line, mut column)) = position.line().zip(position.position()) else {
            return position;
        };
        for insertion in self.0.iter().filter(|insertion| insertion.line == line) {
            if column > insertion.column {
                column = column.saturating_sub(insertion.text.len()).max(insertion.column);
            }
        }
        Position::new(line as u16, column as u16)
    }
}
