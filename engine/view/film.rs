//! Pictures to an animated GIF. Each frame has only the points that have changed, in colours of its own.

use std::time::Duration;

use color_quant::NeuQuant;

/// A point that has changed by less than this, over its three colours, is left as it was.
const UNNOTICED: u32 = 10;
const CLEAR: u8 = 255;

#[derive(Default)]
pub struct Film {
    encoder: Option<gif::Encoder<Vec<u8>>>,
    /// RGBA, as each point was when it was last written.
    shown: Vec<[u8; 4]>,
    failure: Option<String>,
}

impl Film {
    /// How much real time one frame stands for.
    pub const FRAME: Duration = Duration::from_millis(80);

    pub fn add(&mut self, size: [u16; 2], pixels: &[[u8; 4]]) {
        if let Err(error) = self.encode(size, pixels) {
            self.failure.get_or_insert(error.to_string());
        }
    }

    fn encode(
        &mut self,
        [width, height]: [u16; 2],
        pixels: &[[u8; 4]],
    ) -> Result<(), Box<dyn std::error::Error>> {
        let is_first = self.encoder.is_none();
        let encoder = match &mut self.encoder {
            Some(encoder) => encoder,
            None => {
                let encoder =
                    self.encoder.insert(gif::Encoder::new(Vec::new(), width, height, &[])?);
                encoder.set_repeat(gif::Repeat::Infinite)?;
                self.shown = pixels.to_vec();
                encoder
            }
        };
        if pixels.len() != self.shown.len() {
            return Err("the window changed its size".into());
        }
        let difference = |a: [u8; 4], b: [u8; 4]| {
            (0..3).map(|channel| u32::from(a[channel].abs_diff(b[channel]))).sum::<u32>()
        };
        let changed: Vec<usize> = (0..pixels.len())
            .filter(|&point| is_first || difference(pixels[point], self.shown[point]) >= UNNOTICED)
            .collect();
        let samples: Vec<u8> =
            changed.iter().flat_map(|&point| pixels[point]).chain([0, 0, 0, 255]).collect();
        let colours =
            NeuQuant::new((changed.len() / 60_000).clamp(1, 10) as i32, CLEAR.into(), &samples);
        let mut buffer = vec![CLEAR; pixels.len()];
        for point in changed {
            (buffer[point], self.shown[point]) =
                (colours.index_of(&pixels[point]) as u8, pixels[point]);
        }
        let palette = [colours.color_map_rgb(), vec![0; 3]].concat();
        let frame = gif::Frame::from_palette_pixels(width, height, buffer, palette, Some(CLEAR));
        Ok(encoder.write_frame(&gif::Frame {
            delay: (Self::FRAME.as_millis() / 10) as u16,
            dispose: gif::DisposalMethod::Keep,
            ..frame
        })?)
    }

    /// The error says why there is no film.
    pub fn finish(&mut self) -> Result<Vec<u8>, String> {
        let encoder = self.encoder.take().ok_or("no picture was taken")?;
        self.failure
            .take()
            .map_or_else(|| encoder.into_inner().map_err(|error| error.to_string()), Err)
    }
}
