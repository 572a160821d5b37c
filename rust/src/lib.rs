//! Branch hints and floating-point marks for llopt.
//!
//! Code that uses this crate builds and runs with plain `cargo` as well.
#![no_std]

/// Returns `condition`, which is likely true.
///
/// ```
/// assert!(llopt::likely(1 < 2));
/// ```
#[inline(always)]
#[must_use]
pub const fn likely(condition: bool) -> bool {
    // A call by name would be inlined or merged before llopt sees it. This
    // becomes a pair of branch weights, which last.
    if condition {
        true
    } else {
        core::hint::cold_path();
        false
    }
}

/// Returns `condition`, which is likely false.
///
/// ```
/// assert!(!llopt::unlikely(2 < 1));
/// ```
#[inline(always)]
#[must_use]
pub const fn unlikely(condition: bool) -> bool {
    !likely(!condition)
}

/// Returns `actual == expected`, which is likely true.
///
/// ```
/// assert!(llopt::__builtin_expect_(7, 7));
/// assert!(!llopt::__builtin_expect_("a", "b"));
/// ```
#[inline(always)]
#[must_use]
pub fn __builtin_expect_<T: PartialEq>(actual: T, expected: T) -> bool {
    likely(actual == expected)
}

/// Lets llopt compute the float sums and products of one function, and of what
/// is inlined into it, in any order. That can change their last bits. NaNs,
/// infinities and signed zeros keep their meaning.
///
/// ```
/// llopt::reorder! {
///     pub fn sum(a: &[f32]) -> f32 {
///         a.iter().sum()
///     }
/// }
/// assert_eq!(sum(&[1.0, 2.0, 3.0]), 6.0);
/// ```
#[macro_export]
macro_rules! reorder {
    (@marks [$($mark:ident)*] $($function:tt)+) => {
        $crate::__marked! { [$($mark)* __mark] $($function)+ }
    };
    ($($function:tt)+) => {
        $crate::__marked! { [__mark] $($function)+ }
    };
}

/// Lets llopt replace `exp`, `ln`, `powf`, `sin` and their kin with inline vector
/// code, whose error is at most 2 ULP, in one function and in what is inlined
/// into it. It may enclose [`reorder!`], or the reverse; neither implies the other.
///
/// ```
/// llopt::approx_func! {
///     llopt::reorder! {
///         pub fn sum_exponentials(a: &[f32]) -> f32 {
///             a.iter().map(|x| x.exp()).sum()
///         }
///     }
/// }
/// assert_eq!(sum_exponentials(&[0.0, 0.0]), 2.0);
/// ```
#[macro_export]
macro_rules! approx_func {
    (@marks [$($mark:ident)*] $($function:tt)+) => {
        $crate::__marked! { [$($mark)* __mark_approx_func] $($function)+ }
    };
    ($($function:tt)+) => {
        $crate::__marked! { [__mark_approx_func] $($function)+ }
    };
}

/// Defines a function that starts with calls of the marks. Only for the macros above.
#[doc(hidden)]
#[macro_export]
macro_rules! __marked {
    (@split [$($mark:ident)*] [$($signature:tt)*] { $($body:tt)* }) => {
        // Inlining would carry the marks to the caller, which has not agreed to them.
        #[inline(never)]
        $($signature)* {
            $($crate::$mark();)*
            $($body)*
        }
    };
    // The body is the last token tree; move all others to the signature.
    (@split $marks:tt [$($signature:tt)*] $next:tt $($rest:tt)+) => {
        $crate::__marked! { @split $marks [$($signature)* $next] $($rest)+ }
    };
    ($marks:tt $($inner:ident)::+ ! { $($function:tt)+ }) => {
        $($inner)::+! { @marks $marks $($function)+ }
    };
    ($marks:tt $(#[$attribute:meta])* $first:ident $($rest:tt)+) => {
        $crate::__marked! { @split $marks [$(#[$attribute])* $first] $($rest)+ }
    };
}

/// Defines a function that leaves the text that llopt looks for.
macro_rules! define_mark {
    ($name:ident, $comment:literal) => {
        #[doc(hidden)]
        #[inline(always)]
        pub fn $name() {
            #[cfg(all(any(target_arch = "x86_64", target_arch = "aarch64"), not(miri)))]
            // SAFETY: the assembly is a comment.
            unsafe {
                core::arch::asm!($comment, options(nomem, nostack, preserves_flags));
            }
        }
    };
}

define_mark!(__mark, "/* vectorization */");
define_mark!(__mark_approx_func, "/* approx_func */");
