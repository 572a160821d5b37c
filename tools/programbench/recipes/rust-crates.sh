# package: rust-adler rust-base64 rust-bytecount rust-crc32fast rust-hex rust-jpeg-decoder rust-miniz-oxide rust-num-bigint
# package: rust-png rust-serde-json rust-strsim rust-unicode-width
# The dependencies of those crates:
# package: rust-autocfg rust-bitflags rust-cfg-if rust-flate2 rust-itoa rust-num-integer rust-num-traits rust-ryu rust-serde
# workload: adler32: ./bench adler32 $INPUTS/text.txt 120
# workload: crc32: ./bench crc32 $INPUTS/text.txt 70
# workload: base64-encode: ./bench base64-encode $INPUTS/text.txt 50
# workload: base64-decode: ./bench base64-decode $INPUTS/text.base64 45
# workload: hex-encode: ./bench hex-encode $INPUTS/text.txt 5
# workload: hex-decode: ./bench hex-decode $INPUTS/text.hex 4
# workload: deflate: ./bench deflate $INPUTS/text.txt 1
# workload: inflate: ./bench inflate $INPUTS/text.zlib 12
# workload: png-encode: ./bench png-encode $INPUTS/photo.ppm 1
# workload: png-decode: ./bench png-decode $INPUTS/adaptive.png 2
# workload: jpeg-decode: ./bench jpeg-decode vendor/rust-jpeg-decoder-*/benches/large_image.jpg 2
# workload: json-write: ./bench json-write $INPUTS/text.txt 3
# workload: json-parse: ./bench json-parse $INPUTS/text.json 2
# workload: bigint: ./bench bigint $INPUTS/text.txt 18
# workload: edit-distance: ./bench edit-distance $INPUTS/text.txt 6
# workload: word-count: ./bench word-count $INPUTS/text.txt 6
configure_program() {
	mkdir vendor .cargo src
	mv rust-* vendor
	for crate in vendor/*; do
		echo '{"files": {}}' >"$crate/.cargo-checksum.json"
		# Cargo tests a dependency only if it has no dev-dependencies.
		sed -i 's/^\[dev-dependencies/[package.metadata.dev-dependencies/' "$crate/Cargo.toml"
	done
	cat >.cargo/config.toml <<-'END'
		source.crates-io.replace-with = "vendor"
		source.vendor.directory = "vendor"
		net.offline = true
		build.jobs = 1
	END
	cp "$RECIPES/crates_bench.toml" Cargo.toml
	cp "$RECIPES/crates_bench.rs" src/main.rs
}
compile_program() { $CARGO build --release && cp target/release/bench .; }
prepare_inputs() {
	while read -r workload input output; do
		[[ -s $INPUTS/$output ]] || ./bench $workload $INPUTS/$input 1 >$INPUTS/$output
	done <<-'END'
		base64-encode text.txt text.base64
		hex-encode text.txt text.hex
		deflate text.txt text.zlib
		png-encode photo.ppm adaptive.png
		json-write text.txt text.json
	END
}
# The other tests need crates that are not fetched.
test_program() {
	$CARGO test --release --lib -p adler -p jpeg-decoder -p miniz_oxide -p num-bigint -p strsim -p unicode-width
	$CARGO test --release -p base64 --test decode --test encode
	$CARGO test --release -p num-bigint --test biguint --test modpow --test bigint_bitwise
}
