//! The timers' statistics, drawn over a game.

use std::time::Duration;

use sdl2::pixels::Color;
use sdl2::rect::Rect;
use sdl2::render::{BlendMode, Canvas, RenderTarget};

use super::{SdlError, failed_to};
use crate::report::{Report, TimerReport};
use crate::runtime::Runtime;

/// The panel's width in characters. Each is a cell of 8 by 10 dots.
const COLUMNS: usize = 62;
const CELL: (i32, i32) = (8, 10);
const MARGIN: i32 = 6;
const GRAPH_HEIGHT: i32 = 40;

const PANEL: Color = Color::RGBA(12, 10, 28, 215);
const PLAIN: Color = Color::RGB(235, 235, 245);
const DIM: Color = Color::RGB(150, 150, 180);
const GOOD: Color = Color::RGB(120, 220, 140);
const BAD: Color = Color::RGB(255, 130, 110);

/// Draws a panel in the top left corner: each timer's wanted and achieved rate, lateness and missed
/// ticks, a graph of frame times, the game clock's state, and the last [`Message`](crate::Message).
///
/// Call it just before presenting. It draws in the window's own pixels, and leaves the canvas's scale,
/// viewport, colour and blend mode as they were.
pub fn draw_overlay<T>(
    canvas: &mut Canvas<impl RenderTarget>,
    runtime: &Runtime<T>,
) -> Result<(), SdlError> {
    let (scale, viewport, clip) = (canvas.scale(), canvas.viewport(), canvas.clip_rect());
    let (color, blend, logical) = (canvas.draw_color(), canvas.blend_mode(), canvas.logical_size());

    let drawn = draw_panel(canvas, runtime);

    canvas.set_draw_color(color);
    canvas.set_blend_mode(blend);
    let restored = canvas.set_scale(scale.0, scale.1);
    canvas.set_viewport(viewport);
    if logical != (0, 0) {
        // The viewport was rounded on its way out; this works it out again.
        canvas.set_logical_size(logical.0, logical.1).map_err(failed_to("draw the overlay"))?;
    }
    canvas.set_clip_rect(clip);
    drawn.and(restored).map_err(failed_to("draw the overlay"))
}

fn draw_panel<T>(
    canvas: &mut Canvas<impl RenderTarget>,
    runtime: &Runtime<T>,
) -> Result<(), String> {
    let report = runtime.report();
    let (above, below) = (timer_lines(&report), status_lines(runtime, &report));
    let graph_top = MARGIN + above.len() as i32 * CELL.1 + 2;
    let below_top = graph_top + GRAPH_HEIGHT + 4;
    let size =
        (COLUMNS as i32 * CELL.0 + 2 * MARGIN, below_top + below.len() as i32 * CELL.1 + MARGIN);

    let zoom = (canvas.output_size()?.0 * 2 / 3 / size.0 as u32).max(1) as f32;
    canvas.set_scale(zoom, zoom)?;
    canvas.set_viewport(None);
    canvas.set_clip_rect(None);
    canvas.set_blend_mode(BlendMode::BLEND);
    canvas.set_draw_color(PANEL);
    canvas.fill_rect(Rect::new(0, 0, size.0 as u32, size.1 as u32))?;

    draw_lines(canvas, MARGIN, &above)?;
    draw_graph(canvas, graph_top, runtime, report.frame_time.p50)?;
    draw_lines(canvas, below_top, &below)
}

fn timer_lines(report: &Report) -> Vec<(Color, String)> {
    let row = |[name, wanted, achieved, p50, p99, missed]: [&str; 6]| {
        format!("{name:<12.12}{wanted:>11}{achieved:>11}{p50:>10}{p99:>9}{missed:>9}")
    };
    let heading = (DIM, row(["timer", "wanted", "achieved", "late p50", "p99", "missed"]));
    let timers = report.timers.iter().map(|timer| {
        let TimerReport { name, period, achieved_hz, account, lateness } = timer;
        let [wanted, achieved] = [period.as_hz(), *achieved_hz]
            .map(|hz| format!("{hz:.0$} Hz", if hz < 1000.0 { 2 } else { 0 }));
        let [p50, p99] = [lateness.p50, lateness.p99].map(short);
        (PLAIN, row([name, &wanted, &achieved, &p50, &p99, &account.missed.to_string()]))
    });
    std::iter::once(heading).chain(timers).collect()
}

fn status_lines<T>(runtime: &Runtime<T>, report: &Report) -> Vec<(Color, String)> {
    let [frame, worst, step] =
        [report.frame_time.p50, report.frame_time.p99, report.step_time.p50].map(short);
    let state = if runtime.is_paused() { "paused" } else { "running" };
    let [played, paused] =
        [runtime.time_played(), runtime.time_paused()].map(|time| time.as_secs_f64());
    let mut lines = vec![
        (PLAIN, format!("{:.1} fps, frame {frame} (p99 {worst}), step {step}", report.frame_rate)),
        (
            PLAIN,
            format!(
                "clock {state} at {}x, played {played:.1}s, paused {paused:.1}s",
                runtime.speed()
            ),
        ),
    ];
    if let Some(message) = runtime.message() {
        let color = if message.is_error() { BAD } else { GOOD };
        let characters = Vec::from_iter(message.text().chars());
        lines.extend(
            characters.chunks(COLUMNS).take(6).map(|line| (color, String::from_iter(line))),
        );
    }
    lines
}

fn short(duration: Duration) -> String {
    format!("{duration:.1?}")
}

/// One bar a frame, with the median at half height.
fn draw_graph<T>(
    canvas: &mut Canvas<impl RenderTarget>,
    top: i32,
    runtime: &Runtime<T>,
    median: Duration,
) -> Result<(), String> {
    let (mut steady, mut slow) = (Vec::new(), Vec::new());
    for (index, time) in runtime.recent_frame_times().enumerate() {
        let ratio = time.div_duration_f32(median.max(Duration::from_micros(1)));
        let height = ((ratio * GRAPH_HEIGHT as f32 / 2.0) as i32).clamp(1, GRAPH_HEIGHT);
        let bar =
            Rect::new(MARGIN + 2 * index as i32, top + GRAPH_HEIGHT - height, 2, height as u32);
        if ratio > 1.5 { &mut slow } else { &mut steady }.push(bar);
    }
    let median_line =
        [Rect::new(MARGIN, top + GRAPH_HEIGHT / 2, COLUMNS as u32 * CELL.0 as u32, 1)];
    [(GOOD, &*steady), (BAD, &slow), (DIM, &median_line)]
        .into_iter()
        .try_for_each(|(color, rects)| fill(canvas, color, rects))
}

fn draw_lines(
    canvas: &mut Canvas<impl RenderTarget>,
    top: i32,
    lines: &[(Color, String)],
) -> Result<(), String> {
    let mut strokes = Vec::new();
    for ((color, line), y) in lines.iter().zip((top..).step_by(CELL.1 as usize)) {
        strokes.clear();
        for (character, x) in line.chars().zip((MARGIN..).step_by(CELL.0 as usize)) {
            for (mut dots, y) in glyph(character).into_iter().map(u32::from).zip(y..) {
                while dots != 0 {
                    let start = dots.trailing_zeros();
                    let length = (dots >> start).trailing_ones();
                    strokes.push(Rect::new(x + start as i32, y, length, 1));
                    dots &= u32::MAX << (start + length);
                }
            }
        }
        fill(canvas, *color, &strokes)?;
    }
    Ok(())
}

fn glyph(character: char) -> [u8; 8] {
    use font8x8::legacy::{BASIC_LEGACY, LATIN_LEGACY};
    match character as usize {
        code @ ..0x80 => BASIC_LEGACY[code],
        code @ 0xa0..0x100 => LATIN_LEGACY[code - 0xa0],
        _ => glyph('?'),
    }
}

fn fill(
    canvas: &mut Canvas<impl RenderTarget>,
    color: Color,
    rects: &[Rect],
) -> Result<(), String> {
    canvas.set_draw_color(color);
    if rects.is_empty() { Ok(()) } else { canvas.fill_rects(rects) }
}
