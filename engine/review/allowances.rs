//! Comments that allow a finding which does not exist.

use super::{Findings, Subject};
use crate::base::{Allowances, Code, FileId, Problem, Span};

pub(super) fn check(subject: &Subject, findings: &mut Findings) {
    for file in (0..subject.sources.len()).map(FileId::new) {
        let text = subject.sources.text(file);
        let codes = Allowances::new(text).entries.into_iter().map(|allowance| allowance.code);
        for code in codes.filter(|code| !Code::NAMES.contains(code)) {
            let start = code.as_ptr() as usize - text.as_ptr() as usize;
            let span = Span::new(file, start, start + code.len());
            let message = format!("there is no finding called `{code}`");
            findings.0.push(
                Problem::unknown(span, message, code, Code::NAMES, "put a reason in brackets")
                    .into_finding(Code::UnknownAllowance),
            );
        }
    }
}
