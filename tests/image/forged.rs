//! Images that jlink would never write.

/// A little-endian image whose entries can be listed, though not looked up.
pub struct Forged {
    offsets: Vec<u32>,
    locations: Vec<u8>,
    strings: Vec<u8>,
    content: Vec<u8>,
}

impl Forged {
    pub fn new() -> Self {
        Self { offsets: Vec::new(), locations: vec![0], strings: vec![0], content: Vec::new() }
    }

    fn string(&mut self, text: &str) -> u64 {
        self.strings.extend(text.bytes().chain([0]));
        (self.strings.len() - text.len() - 1) as u64
    }

    pub fn file(self, module: &str, name: &str, content: &[u8]) -> Self {
        self.entry(module, name, content, 0, content.len() as u64)
    }

    /// A file with a layer of compression, which is said to give `size` bytes.
    pub fn compressed(self, stored: &[u8], size: u64) -> Self {
        self.entry("m", "compressed", stored, stored.len() as u64, size)
    }

    /// `data` behind the header of a compression layer.
    pub fn layer(&mut self, method: &str, data: &[u8], size: u64, is_last: bool) -> Vec<u8> {
        let method = self.string(method) as u32;
        let sizes = [data.len() as u64, size].map(u64::to_le_bytes).concat();
        let magic = 0xCAFE_FAFA_u32.to_le_bytes();
        [&magic[..], &sizes, &method.to_le_bytes(), &[0; 4], &[is_last.into()], data].concat()
    }

    fn entry(mut self, module: &str, name: &str, bytes: &[u8], compressed: u64, size: u64) -> Self {
        self.offsets.push(self.locations.len() as u32);
        let (module, name, offset) = (self.string(module), self.string(name), self.content.len());
        for (kind, value) in
            [(1, module), (3, name), (5, offset as u64), (6, compressed), (7, size)]
        {
            self.locations.push(kind << 3 | 7);
            self.locations.extend(value.to_be_bytes());
        }
        self.locations.push(0);
        self.content.extend(bytes);
        self
    }

    /// Lists the last entry `count` times in all.
    pub fn repeated(mut self, count: usize) -> Self {
        self.offsets.resize(count, *self.offsets.last().unwrap());
        self
    }

    pub fn bytes(&self) -> Vec<u8> {
        let count = self.offsets.len() as u32;
        let sizes = [self.locations.len() as u32, self.strings.len() as u32];
        let header = [0xCAFE_DADA, 0x1_0001, 0, count, count, sizes[0], sizes[1]];
        let words = header.into_iter().chain((0..count).map(|_| 0)).chain(self.offsets.clone());
        let tables: Vec<u8> = words.flat_map(u32::to_le_bytes).collect();
        [&tables[..], &self.locations, &self.strings, &self.content].concat()
    }
}

/// A zlib stream that holds `data` without compressing it.
pub fn zlib_stored(data: &[u8]) -> Vec<u8> {
    let sums = |(a, b): (u32, u32), &byte: &u8| {
        let a = (a + u32::from(byte)) % 65521;
        (a, (b + a) % 65521)
    };
    let (a, b) = data.iter().fold((1, 0), sums);
    let lengths = [data.len() as u16, !(data.len() as u16)].map(u16::to_le_bytes).concat();
    [&[0x78, 1, 1][..], &lengths, data, &(b << 16 | a).to_be_bytes()].concat()
}
