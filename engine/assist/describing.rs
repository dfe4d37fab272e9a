//! What a name means, in its author's words.

use super::Workspace;
use crate::syntax::space;

/// A longer declaration is shown by its first line.
const MAX_LINES_SHOWN: usize = 14;

impl Workspace {
    /// The declaration of the name at an offset as it is written, and the comment above it.
    pub fn describe(&self, offset: usize) -> Option<(&str, String)> {
        let declaration = self.declarations_at(offset).next()?;
        let document = self.document(declaration.span);
        let (text, at) = (&document.text, declaration.span.start as usize);
        let start = text[..at].rfind('\n').map_or(0, |line_end| line_end + 1);
        let whole = document
            .index
            .declarations
            .get(declaration.within)
            .filter(|span| span.start as usize >= start && declaration.spaces != space::LOCAL);
        let whole = whole
            .map(|span| text[start..span.end as usize].trim_end())
            .filter(|code| code.lines().count() <= MAX_LINES_SHOWN);
        let mut comment: Vec<&str> = text[..start]
            .lines()
            .rev()
            .map_while(|line| line.trim().strip_prefix('#'))
            .map(str::trim)
            .collect();
        comment.reverse();
        let code = whole.or_else(|| text[start..].lines().next()).unwrap_or_default().trim();
        Some((code, comment.join(" ")))
    }
}
