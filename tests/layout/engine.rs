//! The layered layout on random nested graphs, cycles included.

use whyplan::layout::layered::{Figure, Wire, arrange};
use whyplan::layout::{Point, Rect, Size};

fn random_graph(seed: u64) -> (Vec<Figure>, Vec<Wire>) {
    let mut random = fastrand::Rng::with_seed(seed);
    let boxes = random.usize(1..9);
    let mut blocks = Vec::new();
    for at in 0..boxes + boxes + random.usize(1..60) {
        let is_box = at < boxes;
        // The first nodes go one to a box, so that none is empty.
        let parent = if (boxes..2 * boxes).contains(&at) {
            at - boxes
        } else {
            random.usize(..at.clamp(1, boxes))
        };
        let size = Size { width: random.i32(60..260), height: [40, 54, 68][random.usize(..3)] };
        blocks.push(Figure { parent, is_box, size });
    }
    let mut links = Vec::new();
    for _ in 0..random.usize(..blocks.len() * 3 / 2) {
        let (from, to) = (random.usize(boxes..blocks.len()), random.usize(boxes..blocks.len()));
        links.extend((from != to).then_some(Wire { from, to, bundle: random.u8(..2) }));
    }
    (blocks, links)
}

#[test]
fn siblings_never_overlap_and_stay_inside_their_box() {
    for seed in 0..300 {
        let (blocks, links) = random_graph(seed);
        let frames = arrange(&blocks, &links).frames;
        for (at, block) in blocks.iter().enumerate().skip(1) {
            assert!(frames[at].width() >= block.size.width, "seed {seed}: {at} is too narrow");
            assert!(frames[block.parent].encloses(frames[at]), "seed {seed}: {at} sticks out");
            for other in (1..at).filter(|&other| blocks[other].parent == block.parent) {
                assert!(!frames[at].overlaps(frames[other]), "seed {seed}: {at} overlaps {other}");
            }
        }
    }
}

#[test]
fn routes_join_their_ends_at_right_angles_and_cross_no_node() {
    let touches = |frame: Rect, point: Point| frame.nearest(point) == point;
    for seed in 0..300 {
        let (blocks, links) = random_graph(seed);
        let drawing = arrange(&blocks, &links);
        let nodes = || blocks.iter().zip(&drawing.frames).filter(|(block, _)| !block.is_box);
        for (link, route) in links.iter().zip(&drawing.routes) {
            assert!(touches(drawing.frames[link.from], route[0]), "seed {seed}");
            assert!(touches(drawing.frames[link.to], route[route.len() - 1]), "seed {seed}");
            for leg in route.windows(2) {
                assert!(leg[0].x == leg[1].x || leg[0].y == leg[1].y, "seed {seed}");
                let leg = Rect::spanning(leg[0], leg[1]);
                assert!(!nodes().any(|(_, frame)| frame.overlaps(leg)), "seed {seed}: {leg:?}");
            }
        }
    }
}

#[test]
fn nodes_without_links_fill_a_page_and_not_a_column() {
    let node = |is_box| Figure { parent: 0, is_box, size: Size { width: 180, height: 40 } };
    let blocks: Vec<_> = (0..=100).map(|at| node(at == 0)).collect();
    let canvas = arrange(&blocks, &[]).frames[0];
    assert!(
        canvas.height() < 2 * canvas.width() && canvas.width() < 2 * canvas.height(),
        "{canvas:?}"
    );
}
