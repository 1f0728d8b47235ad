// How a client joins, and its limits.
#nullable enable
using System;
using System.Net.Security;

namespace Kerf
{
    /// <summary>Read once, when a client is made. Times are in seconds.</summary>
    public sealed class ClientOptions
    {
        private const double LongestTime = 1e9, LongestDelay = 10;
        private const int MostMessageBytes = 1 << 29;

        /// <summary>The room to join, if not <c>default</c>.</summary>
        public string? Room { get; set; }

        /// <summary>A JWT, if the server has a secret.</summary>
        public string? Token { get; set; }

        /// <summary>A lesser role than the token's. It is how to try a player on a server with no secret.</summary>
        public HelloRole? Role { get; set; }

        /// <summary>
        /// Sent first. By default, it is for the whole room at 20 snapshots a second. With null, none is sent.
        /// </summary>
        public SubscribeRequest? Subscription { get; set; } = new();

        /// <summary>
        /// By how much the picture trails the server. By default: one snapshot, one tick and the recent jitter.
        /// </summary>
        public double? Delay { get; set; }

        /// <summary>For each attempt, until its welcome.</summary>
        public double ConnectTimeout { get; set; } = 5;

        /// <summary>Of silence after a ping, after which the connection counts as lost.</summary>
        public double SilenceTimeout { get; set; } = 10;

        /// <summary>For which the client tries to come back after a drop. With 0, a drop closes it.</summary>
        public double ReconnectTimeout { get; set; } = 30;

        /// <summary>Whether it joins anew, or closes, when its room is restarted or has forgotten it.</summary>
        public bool Rejoin { get; set; } = true;

        /// <summary>Of one message from the server.</summary>
        public int MaxMessageBytes { get; set; } = 256 << 20;

        /// <summary>
        /// Of memory, roughly, for each of these: the shapes, the entities, the descriptions, and one decoded message.
        /// </summary>
        public long MaxWorldBytes { get; set; } = 1L << 30;

        /// <summary>
        /// Judges a TLS server's certificate in the system's place, as to pin one. It is called on another thread.
        /// </summary>
        public RemoteCertificateValidationCallback? ValidateCertificate { get; set; }

        internal ClientOptions CheckedCopy()
        {
            Check(Delay ?? 0, 0, LongestDelay, nameof(Delay));
            Check(ConnectTimeout, 0.001, LongestTime, nameof(ConnectTimeout));
            Check(SilenceTimeout, 0.001, LongestTime, nameof(SilenceTimeout));
            Check(ReconnectTimeout, 0, LongestTime, nameof(ReconnectTimeout));
            Check(MaxMessageBytes, 1, MostMessageBytes, nameof(MaxMessageBytes));
            Check(MaxWorldBytes, 1, BitReader.MaxNumber, nameof(MaxWorldBytes));
            return (ClientOptions)MemberwiseClone();
        }

        private static void Check(double value, double least, double most, string name)
        {
            if (!(value >= least && value <= most))
                throw new ArgumentOutOfRangeException(name, value, $"{name} must be from {least} to {most}");
        }
    }
}
