//! The exports that need the browser's help to make.

use itertools::Itertools;
use leptos::prelude::document;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{CanvasRenderingContext2d, Element, HtmlCanvasElement, HtmlImageElement, Url};

use crate::render::svg::Picture;
use crate::ui::browser::blob_url;

/// Within what every browser's canvas can hold.
const MAX_SIDE_LENGTH: f64 = 16_000.0;
const MAX_PIXELS: f64 = 16_000_000.0;

/// The markup of this very viewer in the `head` or the `body`, for a report.
pub fn viewer_markup(part: &str) -> String {
    let Ok(all) = document().query_selector_all(&format!("{part} > [data-viewer]")) else {
        return String::new();
    };
    let elements = (0..all.length()).filter_map(|at| all.get(at));
    elements.map(|element| element.unchecked_into::<Element>().outer_html()).join("\n")
}

/// The picture as a PNG, at twice its size where a canvas allows that.
pub async fn png_url(picture: &Picture) -> Result<String, JsValue> {
    let (image, source) = (HtmlImageElement::new()?, blob_url(&picture.svg, "image/svg+xml")?);
    image.set_src(&source);
    JsFuture::from(image.decode()).await?;
    let (width, height) = (f64::from(picture.width), f64::from(picture.height));
    let scale =
        (MAX_PIXELS / width / height).sqrt().min(MAX_SIDE_LENGTH / width.max(height)).min(2.0);
    let canvas: HtmlCanvasElement = document().create_element("canvas")?.unchecked_into();
    canvas.set_width((width * scale) as u32);
    canvas.set_height((height * scale) as u32);
    let context: CanvasRenderingContext2d =
        canvas.get_context("2d")?.ok_or(JsValue::NULL)?.unchecked_into();
    context.draw_image_with_html_image_element_and_dw_and_dh(
        &image,
        0.0,
        0.0,
        width * scale,
        height * scale,
    )?;
    Url::revoke_object_url(&source)?;
    canvas.to_data_url()
}
