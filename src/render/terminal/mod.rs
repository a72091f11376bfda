//! `--format text`. It always holds colour codes, which the command strips where they are unwanted.

mod flow;
mod palette;

use anstyle::Style;

use super::diff_text;
use super::outline::{self, Chapter, Limits, Marker, Row, RowContent, Topic, and_more};
use crate::review::{Action, DiffLine, InstanceId, PlanReview, Review, Role, Severity};
use crate::secret::{Sentence, Span};
use flow::Flow;
use palette::{CODE, HEADING, PLAIN, QUIET};

/// Room for the widest marker and a space.
const STEP: usize = 4;
/// A longer label, or that of a mere note, pushes its own line aside, and not the whole column.
const WIDEST_LABEL: usize = 15;
/// Code up to this long is never wrapped.
const MAX_NAME_LENGTH: usize = 60;

/// `width` is in columns; without one, nothing is wrapped.
pub fn summary(review: &Review, limits: Limits, width: Option<usize>) -> String {
    let mut printer = Printer::new(width);
    for part in outline::parts(review, limits) {
        printer.part(&part, limits);
    }
    let has_more = |plan: &PlanReview| plan.summary.replace > 0 || !plan.findings.is_empty();
    if limits.abridges() && review.plans.iter().any(has_more) {
        printer.flow.blank_line();
        printer.paragraph(
            "Add --all for addresses, evidence and every fix, or --explain NAME for one chain and its diff.",
            QUIET,
        );
    }
    if review.comparisons.iter().any(|comparison| comparison.order_is_guess) {
        printer.flow.blank_line();
        printer
            .paragraph("Add --compare EARLIER LATER to choose the plans and their order.", QUIET);
    }
    printer.flow.finish()
}

pub fn explanations(instances: &[(&PlanReview, InstanceId)], width: Option<usize>) -> String {
    let mut printer = Printer::new(width);
    let several_plans = instances.iter().any(|(plan, _)| !std::ptr::eq(*plan, instances[0].0));
    let partial = instances.iter().map(|&(plan, _)| plan).find(|plan| plan.partial);
    partial.into_iter().for_each(|plan| printer.paragraph(&plan.verdict, HEADING));
    for &(plan, id) in instances {
        let instance = &plan.instances[id];
        printer.flow.blank_line();
        printer.paragraph(&format!("{} {}", instance.address, instance.fate()), HEADING);
        if several_plans {
            printer.paragraph(&format!("in {}", plan.name), QUIET);
        }
        for (title, rows) in outline::explanation(plan, id) {
            printer.heading(title);
            rows.iter().for_each(|row| printer.row(plan, row));
        }
    }
    printer.flow.finish()
}

struct Printer<'a> {
    flow: Flow,
    /// Of the last address since the heading. What the next one shares with it is dimmed.
    last_module: &'a str,
    /// The room for labels in this section, with the gap after them.
    label_width: usize,
}

impl<'a> Printer<'a> {
    fn new(width: Option<usize>) -> Self {
        Self { flow: Flow::new(width), last_module: "", label_width: 0 }
    }

    fn part(&mut self, part: &Chapter<'a>, limits: Limits) {
        self.flow.blank_line();
        if let Some(name) = part.name {
            self.paragraph(&format!("== {name} =="), HEADING);
        }
        self.paragraph(&part.verdict, HEADING);
        self.tally(part);
        for section in &part.sections {
            match section.topic.title() {
                Some(title) => self.heading(title),
                None => self.flow.blank_line(),
            }
            let spaced = matches!(section.topic, Topic::Problems | Topic::Findings)
                || section.topic == Topic::Roots && !limits.abridges();
            let rows = section.entries.iter().flat_map(|entry| &entry.rows);
            let labels = rows.filter_map(|row| match &row.content {
                RowContent::Point(Marker::Severity(Severity::Note), ..) => None,
                RowContent::Point(_, label, _) => Some(label.chars().count()),
                _ => None,
            });
            self.label_width = labels.filter(|&it| it <= WIDEST_LABEL).max().map_or(0, |it| it + 2);
            for entry in &section.entries {
                entry.rows.iter().for_each(|row| self.row(part.plan, row));
                if spaced {
                    self.flow.blank_line();
                }
            }
            if section.left_out > 0 {
                self.paragraph(&and_more(section.left_out, section.topic.noun()), QUIET);
            }
        }
    }

    fn tally(&mut self, Chapter { tally, own_counts, .. }: &Chapter) {
        for (position, (marker, words)) in tally.iter().enumerate() {
            self.flow.words(if position == 0 { "" } else { ", " }, PLAIN);
            self.flow.unbroken(words, palette::marker(*marker));
        }
        if let Some(own_counts) = own_counts {
            self.flow.words(" ", PLAIN);
            self.flow.unbroken(&format!("(the plan's {own_counts})"), QUIET);
        }
        if !tally.is_empty() {
            self.flow.end_line(0, 0);
        }
    }

    fn heading(&mut self, title: &str) {
        self.flow.blank_line();
        self.paragraph(title, HEADING.underline());
        self.last_module = "";
    }

    fn paragraph(&mut self, text: &str, style: Style) {
        self.flow.words(text, style);
        self.flow.end_line(0, 0);
    }

    fn row(&mut self, plan: &'a PlanReview, row: &Row) {
        let inner = (row.depth + 1) * STEP + self.label_width;
        let (mut first, mut later) = (inner, inner + 2);
        match &row.content {
            RowContent::Item(marker, text) => {
                first = inner - 1 - marker.symbol().len();
                self.flow.unbroken(marker.symbol(), palette::marker(*marker).bold());
                self.flow.unbroken(" ", PLAIN);
                self.sentence(plan, text, if marker.is_loud() { HEADING } else { PLAIN });
            }
            RowContent::Point(_, label, text) if label.is_empty() => {
                (first, later) = (STEP, STEP);
                self.sentence(plan, text, PLAIN);
            }
            RowContent::Point(marker, label, text) => {
                let symbol = if *marker == Marker::Plain { "" } else { marker.symbol() };
                let start = format!(
                    "{symbol:>0$} {label:1$}",
                    STEP - 1,
                    self.label_width.saturating_sub(2)
                );
                (first, later) = (0, inner);
                self.flow.unbroken(&start, palette::marker(*marker).bold());
                self.flow.words("  ", PLAIN);
                self.sentence(plan, text, PLAIN);
            }
            RowContent::Text(text) => self.sentence(plan, text, PLAIN),
            RowContent::Aside(text) => self.sentence(plan, text, QUIET),
            RowContent::Code(code) => return self.code(&code.lines, inner + 2),
            RowContent::Tucked(code) => {
                first += 2;
                self.flow.words(&format!("({} lines, shown by --all)", code.lines.len()), QUIET);
            }
            RowContent::Diff(lines) => return lines.iter().for_each(|line| self.diff_line(line)),
        }
        if let Some(place) = row.place {
            self.flow.words("  ", PLAIN);
            self.flow.unbroken(&place.file_and_line(), QUIET);
        }
        self.flow.end_line(first, later);
    }

    fn sentence(&mut self, plan: &'a PlanReview, sentence: &Sentence, style: Style) {
        for span in &sentence.0 {
            match span {
                Span::Words(words) => self.flow.words(words, style),
                Span::Code(code) => {
                    let is_name = code.len() <= MAX_NAME_LENGTH && !code.contains('\n');
                    let write = if is_name { Flow::unbroken } else { Flow::words };
                    write(&mut self.flow, code, if style == PLAIN { CODE } else { style })
                }
                Span::Instance(id) => self.address(plan, *id as usize, style),
            }
        }
    }

    fn address(&mut self, plan: &'a PlanReview, id: InstanceId, style: Style) {
        let instance = &plan.instances[id];
        let module = &plan.modules[plan.resources[instance.resource].module];
        let mut enclosing =
            std::iter::successors(Some(module), |module| Some(&plan.modules[module.parent?]));
        let shared = enclosing.find_map(|module| {
            let rest = self.last_module.strip_prefix(module.address.as_str())?;
            let own = instance.address.strip_prefix(module.address.as_str())?.strip_prefix('.')?;
            (rest.is_empty() || rest.starts_with('.')).then(|| instance.address.len() - own.len())
        });
        let (shared, own) = instance.address.split_at(shared.unwrap_or(0));
        self.flow.unbroken(shared, QUIET);
        self.flow.unbroken(own, style);
        self.last_module = &module.address;
    }

    /// Never wrapped, so that it can be copied.
    fn code(&mut self, lines: &[&str], indent: usize) {
        for line in lines {
            self.flow.unbroken(line, CODE);
            self.flow.end_line(indent, indent);
        }
    }

    fn diff_line(&mut self, line: &DiffLine) {
        let quiet = matches!(line.role, Role::Effect | Role::Context);
        self.flow.unbroken(&format!("{} ", diff_text::symbol(line.mark)), palette::mark(line.mark));
        self.flow.unbroken(&diff_text::body(line), if quiet { QUIET } else { PLAIN });
        if line.role == Role::Forces {
            self.flow.words(" ", PLAIN);
            self.flow.unbroken(diff_text::FORCES, palette::action(Action::Delete).bold());
        }
        self.flow.end_line(2, STEP + 2);
    }
}
