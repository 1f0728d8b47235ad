// Where a server is.
#nullable enable
using System;
using System.Globalization;

namespace Kerf
{
    /// <summary>A host and a port. A string converts to one, as <see cref="Parse"/> reads it.</summary>
    public sealed class ServerAddress
    {
        /// <summary>The port of a server that was given none.</summary>
        public const int DefaultPort = 7777;

        /// <summary>Makes one.</summary>
        public ServerAddress(string host, int port = DefaultPort, bool tls = false)
        {
            if (string.IsNullOrWhiteSpace(host))
                throw new ArgumentException("A server's host must not be empty", nameof(host));
            if (port is < 1 or > ushort.MaxValue)
                throw new ArgumentOutOfRangeException(nameof(port), port, "A port is from 1 to 65535");
            (Host, Port, Tls) = (host, port, tls);
        }

        /// <summary>A name, or an IPv4 or IPv6 address.</summary>
        public string Host { get; }

        /// <summary>Its TCP port.</summary>
        public int Port { get; }

        /// <summary>Whether to speak TLS, to a proxy in front of the server.</summary>
        public bool Tls { get; }

        /// <summary>As <see cref="Parse"/>.</summary>
        public static implicit operator ServerAddress(string text) => Parse(text);

        /// <summary>
        /// Reads <c>host</c>, <c>host:port</c> or <c>[::1]:port</c>, perhaps after <c>tcp://</c> or <c>tls://</c>.
        /// </summary>
        /// <exception cref="FormatException">If it is none of those.</exception>
        public static ServerAddress Parse(string text)
        {
            string url = (text ?? "").Trim();
            if (!url.Contains("://", StringComparison.Ordinal)) url = "tcp://" + url;
            if (!Uri.TryCreate(url, UriKind.Absolute, out Uri? uri) || uri.Scheme is not ("tcp" or "tls") ||
                uri.Host.Length == 0 || uri.Port == 0 || uri.PathAndQuery.Length > 1 || uri.UserInfo.Length > 0)
                throw new FormatException(
                    $"\"{text}\" is no address like localhost:7777, [::1]:7777 or tls://example.com:7777");
            return new ServerAddress(uri.IdnHost, uri.Port < 0 ? DefaultPort : uri.Port, uri.Scheme == "tls");
        }

        /// <summary>As <see cref="Parse"/> reads it.</summary>
        public override string ToString() =>
            (Tls ? "tls://" : "") + (Host.Contains(':', StringComparison.Ordinal) ? $"[{Host}]:" : $"{Host}:") +
                Port.ToString(CultureInfo.InvariantCulture);
    }
}
