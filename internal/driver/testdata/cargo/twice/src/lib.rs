use proc_macro::TokenStream;

#[proc_macro]
pub fn twice(code: TokenStream) -> TokenStream {
    [code.clone(), code].into_iter().collect()
}
