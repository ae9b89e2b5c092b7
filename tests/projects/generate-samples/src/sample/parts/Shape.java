package sample.parts;

public abstract class Shape {
    public abstract int corners();

    public static class Square extends Shape {
        public int corners() {
            return 4;
        }
    }

    public static class Circle extends Shape {
        public int corners() {
            return 0;
        }
    }
}
