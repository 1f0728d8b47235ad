// Rows of numbers at recent ticks, between which a picture is drawn.
#nullable enable
using System;

namespace Kerf
{
    internal sealed class History
    {
        private const int LeastRows = 4, UsualRows = 8, MostRows = 128, MostValues = 1 << 21;

        private double[] _values; // a ring; each row starts with its tick
        private int _capacity = 1, _first, _count;

        /// <summary>One that will never move starts with room for a single row.</summary>
        public History(int width, bool moves)
        {
            Width = width;
            if (moves) _capacity = Math.Min(UsualRows, RowLimit);
            _values = new double[_capacity * (width + 1)];
        }

        public int Width { get; }

        public double NewestTick => TickAt(_count - 1);

        public ReadOnlySpan<double> Newest => Row(_count - 1);

        /// <summary>The row before the newest, or else that one.</summary>
        public ReadOnlySpan<double> Previous => Row(Math.Max(_count - 2, 0));

        /// <summary>Ticks from that to the newest.</summary>
        public double Stride => NewestTick - TickAt(Math.Max(_count - 2, 0));

        private int RowLimit => Math.Clamp(MostValues / (Width + 1), LeastRows, MostRows);

        public void Clear() => _count = 0;

        /// <summary>
        /// Gives the row to fill in. The last one held until <paramref name="rested"/>, and nothing before <paramref
        /// name="horizon"/> will be drawn.
        /// </summary>
        public Span<double> Add(double tick, double rested, double horizon)
        {
            if (_count > 0 && NewestTick >= tick) return Row(_count - 1);
            if (_count > 0 && NewestTick < rested && rested < tick)
            {
                Append(rested, horizon);
                Previous.CopyTo(Row(_count - 1));
            }
            Append(tick, horizon);
            return Row(_count - 1);
        }

        /// <summary>Finds the rows around a tick, and gives the share of the way between them.</summary>
        public double Around(double tick, out ReadOnlySpan<double> from, out ReadOnlySpan<double> to)
        {
            int after = _count - 1, before = after;
            while (before > 0 && TickAt(before) > tick) after = before--;
            from = Row(before);
            to = Row(after);
            return tick > TickAt(before) && after > before
                ? (tick - TickAt(before)) / (TickAt(after) - TickAt(before))
                : 0;
        }

        private void Append(double tick, double horizon)
        {
            while (_count > 1 && (TickAt(1) <= horizon || _count == RowLimit))
                (_first, _count) = ((_first + 1) % _capacity, _count - 1);
            if (_count == _capacity) Grow();
            _values[Offset(_count++)] = tick;
        }

        private void Grow()
        {
            int capacity = Math.Min(Math.Max(2 * _capacity, UsualRows), RowLimit);
            var values = new double[capacity * (Width + 1)];
            for (int i = 0; i < _count; i++) Array.Copy(_values, Offset(i), values, i * (Width + 1), Width + 1);
            (_values, _capacity, _first) = (values, capacity, 0);
        }

        private int Offset(int row) => (_first + row) % _capacity * (Width + 1);

        private double TickAt(int row) => _values[Offset(row)];

        private Span<double> Row(int row) => _values.AsSpan(Offset(row) + 1, Width);
    }
}
