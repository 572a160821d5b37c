//! Usage: bench WORKLOAD INPUT COUNT
//! Runs a workload COUNT times on the file INPUT, and writes the last result to standard output.

use std::error::Error;
use std::hint::black_box;
use std::io::Write;

use num_bigint::BigUint;
use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

type Output = Result<Vec<u8>, Box<dyn Error>>;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().collect();
    let [_, workload, path, count] = &arguments[..] else {
        return Err("usage: bench WORKLOAD INPUT COUNT".into());
    };
    let input = std::fs::read(path)?;
    let mut output = Vec::new();
    for _ in 0..count.parse::<u32>()? {
        output = black_box(run_workload(workload, black_box(&input))?);
    }
    Ok(std::io::stdout().write_all(&output)?)
}

fn run_workload(name: &str, input: &[u8]) -> Output {
    Ok(match name {
        "adler32" => adler::adler32_slice(input).to_le_bytes().into(),
        "crc32" => compute_portable_crc32(input).to_le_bytes().into(),
        "base64-encode" => base64::encode(input).into(),
        "base64-decode" => base64::decode(input)?,
        "hex-encode" => hex::encode(input).into(),
        "hex-decode" => hex::decode(input)?,
        "deflate" => miniz_oxide::deflate::compress_to_vec_zlib(input, 6),
        "inflate" => miniz_oxide::inflate::decompress_to_vec_zlib(input).map_err(|error| error.to_string())?,
        "png-encode" => encode_png(input)?,
        "png-decode" => decode_png(input)?,
        "jpeg-decode" => jpeg_decoder::Decoder::new(input).decode()?,
        "json-write" => write_json(&String::from_utf8_lossy(input))?,
        "json-parse" => sum_json_columns(input)?,
        "bigint" => compute_with_bigints(input),
        "edit-distance" => sum_edit_distances(&String::from_utf8_lossy(input)),
        "word-count" => count_words(input),
        _ => return Err(format!("unknown workload {name:?}").into()),
    })
}

fn compute_portable_crc32(input: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::internal_new_baseline(0, 0);
    hasher.update(input);
    hasher.finalize()
}

/// Encodes a binary PPM file that has no comments.
fn encode_png(ppm: &[u8]) -> Output {
    let fields: Vec<&[u8]> = ppm.splitn(5, u8::is_ascii_whitespace).collect();
    let [_, width, height, _, pixels] = fields[..] else {
        return Err("the PPM header is incomplete".into());
    };
    let mut output = Vec::new();
    let mut encoder = png::Encoder::new(&mut output, str::from_utf8(width)?.parse()?, str::from_utf8(height)?.parse()?);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_adaptive_filter(png::AdaptiveFilterType::Adaptive);
    encoder.write_header()?.write_image_data(pixels)?;
    Ok(output)
}

fn decode_png(input: &[u8]) -> Output {
    let mut reader = png::Decoder::new(input).read_info()?;
    let mut pixels = vec![0; reader.output_buffer_size()];
    reader.next_frame(&mut pixels)?;
    Ok(pixels)
}

/// Writes one JSON record for each line of text.
fn write_json(text: &str) -> Output {
    let mut output = Vec::new();
    for (index, line) in text.lines().enumerate() {
        serde_json::to_writer(&mut output, &json!({"line": index, "columns": line.len(), "text": line}))?;
    }
    Ok(output)
}

fn sum_json_columns(input: &[u8]) -> Output {
    let mut sum = 0;
    for record in serde_json::Deserializer::from_slice(input).into_iter::<Value>() {
        sum += record?["columns"].as_u64().ok_or("a record has no number \"columns\"")?;
    }
    Ok(sum.to_le_bytes().into())
}

/// Multiplies, divides, shifts and prints numbers of 32,768 bits and more.
fn compute_with_bigints(input: &[u8]) -> Vec<u8> {
    let mut result = BigUint::from(1u32);
    for pair in input.chunks_exact(8192).take(20) {
        let (a, b) = (BigUint::from_bytes_le(&pair[..4096]), BigUint::from_bytes_be(&pair[4096..]));
        result = ((&a * &b + (result << 13u32)) % (&a ^ &b)) >> 5u32;
    }
    format!("{result} {result:x}").into()
}

/// Compares each of the first lines of text with the next.
fn sum_edit_distances(text: &str) -> Vec<u8> {
    let lines: Vec<&str> = text.lines().take(10_000).collect();
    let sum: f64 = lines.windows(2).map(|pair| strsim::levenshtein(pair[0], pair[1]) as f64 + strsim::jaro_winkler(pair[0], pair[1])).sum();
    sum.to_le_bytes().into()
}

/// Counts what wc does: lines, words, characters, and the columns of the longest line.
fn count_words(input: &[u8]) -> Vec<u8> {
    let text = String::from_utf8_lossy(input);
    let (line_count, character_count) = (bytecount::count(input, b'\n'), bytecount::num_chars(input));
    let (word_count, column_count) = (text.split_ascii_whitespace().count(), text.lines().map(|line| line.width()).max());
    format!("{line_count} {word_count} {character_count} {column_count:?}").into()
}
