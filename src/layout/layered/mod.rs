//! A layered layout of nested boxes, left to right, with edges routed at right angles.
//!
//! All nodes share one set of columns, whatever box they are in, and a box spans the columns of
//! its contents. That keeps the picture as narrow as its longest chain, and lets an edge run from
//! node to node across the borders of boxes.

mod columns;
mod model;
mod routes;
mod rows;
mod wrap;

pub use model::{Drawing, Figure, HEADING_HEIGHT, Wire};

pub fn arrange(blocks: &[Figure], links: &[Wire]) -> Drawing {
    let layers = columns::assign(blocks, links);
    let grid = rows::place(blocks, &layers);
    let mut drawing = routes::draw(blocks, &layers.links, &grid);
    for ((route, link), forward) in drawing.routes.iter_mut().zip(links).zip(&layers.links) {
        if link.from != forward.from {
            route.reverse();
        }
    }
    drawing
}
