//! Cuts a large result into pages that fit a client's context.

use std::collections::VecDeque;

use dunlin_core::Result;
use dunlin_data::{Diagnostic, wording::quoted};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::tools::OwnTool;

/// The most JSON on one page.
const PAGE_BYTES: usize = 64 << 10;
/// How many paged results are kept.
const KEPT: usize = 8;

/// Gives the next page of a result that had `next_cursor`. Pages are from the moment of the first call.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ResultPage {
    /// The `next_cursor` of the page before.
    cursor: String,
}

impl OwnTool for ResultPage {
    const NAME: &str = "result_page";
    const READ_ONLY: bool = true;
}

/// The latest paged results, each with its number.
#[derive(Default)]
pub(crate) struct Pages {
    kept: VecDeque<(u64, Vec<Json>)>,
    made: u64,
}

impl Pages {
    /// The result itself if it is small, and otherwise its first page.
    pub fn first(&mut self, result: Json) -> Json {
        let text = result.to_string();
        if text.len() <= PAGE_BYTES {
            return result;
        }
        let mut pages = by_items(result).unwrap_or_else(|| by_text(&text));
        self.made += 1;
        let count = pages.len();
        for (index, page) in pages.iter_mut().enumerate() {
            let next = (index + 1 < count).then(|| format!("{}.{}", self.made, index + 1));
            page["page"] = (index + 1).into();
            page["pages"] = count.into();
            page["next_cursor"] = next.into();
        }
        let first = pages.first().cloned().unwrap_or_default();
        self.kept.push_front((self.made, pages));
        self.kept.truncate(KEPT);
        first
    }

    pub fn get(&self, ResultPage { cursor }: ResultPage) -> Result<Json> {
        let find = || {
            let (result, index) = cursor.split_once('.')?;
            let (_, pages) = self
                .kept
                .iter()
                .find(|(number, _)| result.parse() == Ok(*number))?;
            pages.get(index.parse::<usize>().ok()?).cloned()
        };
        find().ok_or_else(|| {
            let message = format!("there is no page {}; run the tool again", quoted(&cursor));
            Diagnostic::error("not_found", message)
        })
    }
}

/// Deals out the result's longest list, with its other members on the first page. That fails if a page would be too large.
fn by_items(mut result: Json) -> Option<Vec<Json>> {
    let lists = result
        .as_object_mut()?
        .iter_mut()
        .filter_map(|(key, value)| Some((key, value.as_array_mut()?)));
    let (key, items) = lists.max_by_key(|(_, items)| items.len())?;
    let (key, items) = (key.clone(), std::mem::take(items));
    let mut used = Some(result.to_string().len()).filter(|size| *size <= PAGE_BYTES)?;
    let mut pages = vec![result];
    for item in items {
        let size = Some(item.to_string().len() + 1).filter(|size| *size <= PAGE_BYTES)?;
        used += size;
        if used > PAGE_BYTES {
            pages.push(json!({key.as_str(): []}));
            used = size;
        }
        pages.last_mut()?[&key].as_array_mut()?.push(item);
    }
    Some(pages)
}

/// Pieces of the result's JSON text, to be joined again.
fn by_text(mut text: &str) -> Vec<Json> {
    let mut pages = Vec::new();
    while !text.is_empty() {
        let (piece, rest) = text.split_at(text.floor_char_boundary(PAGE_BYTES / 2));
        pages.push(json!({"json_text": piece}));
        text = rest;
    }
    pages
}
