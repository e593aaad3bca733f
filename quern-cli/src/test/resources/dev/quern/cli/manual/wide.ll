define spir_func void @f(ptr %p) {
  %v = load <17 x float>, ptr %p
  ret void
}
