module cart {
  exports cart;
}
