// A point and a rotation as they go from one packed snapshot to the next.
#nullable enable
namespace Kerf
{
    internal struct PackedPoint
    {
        public const double StepsInMetre = 900;

        public Steps At;
        private Steps _pace, _gain;
        private int _level;
        private bool _steady;

        public static Steps ReadRates(BitReader bits, int order) => bits.Flag() ? bits.SignedSteps(order) : default;

        public void ReadWhole(BitReader bits, Steps from)
        {
            At = (from + bits.SignedSteps(10)).Within(BitReader.MaxSteps);
            _pace = ReadRates(bits, 5);
            _gain = ReadRates(bits, 2);
            _steady = bits.Flag();
            _level = bits.Level();
        }

        public void Step(BitReader bits)
        {
            Steps change = bits.Adaptive(ref _level) + (_steady ? _gain : default), sum = _gain + change;
            _pace += change;
            At = (At + _pace).Within(BitReader.MaxSteps);
            _steady = 2 * (change - _gain).Size < change.Size;
            _gain = _steady ? new Steps(sum.X / 2, sum.Y / 2, sum.Z / 2) : change;
        }

        public void Rest() => (_pace, _gain, _steady) = (default, default, false);
    }

    internal struct PackedRotation
    {
        private const long Unit = 65536, MaxPart = 2 * Unit, MaxTurn = 2048, Square = MaxTurn * MaxTurn;

        private long _x, _y, _z, _w;
        private Steps _turn;
        private int _level;

        public readonly Quat Value => new Quat(_x, _y, _z, _w).Normalized;

        public void ReadWhole(BitReader bits)
        {
            if (bits.Flag()) Set(bits.Signed(15), bits.Signed(15), bits.Signed(15), bits.Signed(15));
            else Set(0, 0, 0, Unit);
            _turn = PackedPoint.ReadRates(bits, 5).Within(MaxTurn);
            _level = bits.Level();
        }

        public void Step(BitReader bits)
        {
            _turn = (_turn + bits.Adaptive(ref _level)).Within(MaxTurn);
            long square = _turn.X * _turn.X + _turn.Y * _turn.Y + _turn.Z * _turn.Z;
            long d = Square - square, n = Square + square;
            long a = 2 * MaxTurn * _turn.X, b = 2 * MaxTurn * _turn.Y, c = 2 * MaxTurn * _turn.Z;
            Set(Nearest(d * _x + a * _w + b * _z - c * _y, n), Nearest(d * _y - a * _z + b * _w + c * _x, n),
                Nearest(d * _z + a * _y - b * _x + c * _w, n), Nearest(d * _w - a * _x - b * _y - c * _z, n));
        }

        public void Rest() => _turn = default;

        private static long Nearest(long dividend, long divisor)
        {
            long doubled = 2 * dividend + divisor;
            return (doubled < 0 ? doubled - 2 * divisor + 1 : doubled) / (2 * divisor);
        }

        private void Set(long x, long y, long z, long w) =>
            (_x, _y, _z, _w) = (Part(x), Part(y), Part(z), Part(w));

        private static long Part(long value) => BitReader.Bounded(value, MaxPart);
    }
}
