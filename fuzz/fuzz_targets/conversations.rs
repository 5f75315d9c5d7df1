#![cfg_attr(fuzzing, no_main)]

beiwang_fuzz::target!(beiwang_fuzz::conversations::check);
