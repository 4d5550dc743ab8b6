//! The functions, where the API server's answer is not the obvious one.

use validation_cel::Value;

use crate::support::assert_rules;

#[track_caller]
fn holds(lines: &str) {
    assert_rules(&Value::Null, lines);
}

#[test]
fn conversions() {
    holds(
        "
        string(1e6) == '1e+06' && string(100000.0) == '100000' && string(-1.0 / 0.0) == '-Inf'
        double('1_0') == 10.0 && double('0x1.8p1') == 3.0 && int('+1') == 1 && int(-1.9) == -1
        int(9223372036854775807.0 + 0.0) => int() was given a value
        uint('+' + '1') => uint() was given a value
        string(b'\\xff' + b'') => string() was given a value
        size(dyn(1)) => size() was given a type
        ",
    );
}

#[test]
fn strings_count_characters() {
    holds(
        r#"
        size('é😀') == 2 && 'é😀a'.charAt(1) == '😀' && 'é😀a'.substring(1, 3) == '😀a'
        'éaéa'.indexOf('a', 2) == 3 && 'éaéa'.lastIndexOf('éa', 1) == 0 && 'a'.indexOf('a', 9) == -1
        'a'.substring(2) => substring() was given a value
        'abc'.split('', 2) == ['a', 'bc'] && 'a,b'.split(',', 0) == [] && ''.split(',') == ['']
        'ab'.replace('', '-', 2) == '-a-b' && 'Éa'.upperAscii() == 'ÉA' && '\u00a0a\n'.trim() == 'a'
        strings.quote('a"\t') == r'"a\"\t"' && ['a', 'b'].join('-') == 'a-b'
        '%.2f %e %x %b%%'.format([1234.5, 0.015, -255, true]) == '1,234.50 1.500000×10⁻⁰² -ff 1%'
        '%s'.format([[1.5, 'a', {1: duration('1m')}]]) == '[1.500000, "a", {1:duration("60s")}]'
        !'٣'.matches(r'\d' + '') && 'a-b'.find(r'[\w-.]+') == 'a-b' && 'abc'.findAll('.', 2) == ['a', 'b']
        "#,
    );
}

#[test]
fn lists() {
    holds(
        "
        [3, 1, 2].min() == 1 && ['a', 'b'].max() == 'b' && [1, 1, 2].isSorted() && [1, 2, 1].lastIndexOf(1) == 2
        [].min() => min() was given a value
        [9223372036854775807, 1].sum() => overflow
        sets.equivalent([1, 2], [2, 1, 1]) && sets.contains([1], []) && !sets.intersects([1], [2])
        [2, 1, 2].distinct() == [2, 1] && [2, 1].sort() == [1, 2] && lists.range(3).reverse() == [2, 1, 0]
        [[1], [2, 3]].flatten().slice(1, 3) == [2, 3] && [[[1]]].flatten(2) == [1]
        [1].slice(1, 0) => slice() was given a value
        [1.0, double('NaN')].sort() => NaN has no order
        optional.unwrap([[1].first(), [].last()]) == [1] && !optional.ofNonZeroValue('').hasValue()
        ",
    );
}

#[test]
fn times() {
    holds(
        "
        string(timestamp('2024-01-01T1:00:00,50+01:00')) == '2024-01-01T01:00:00.5+01:00'
        timestamp('2024-01-01T01:00:00+01:00').getHours() == 0 && timestamp(0).getHours('-00:30') == 23
        timestamp('2024-07-01T00:00:00Z').getHours('Europe/Paris') == 2
        timestamp('9999-12-31T23:59:59Z').getFullYear('Asia/Tokyo') == 10000
        timestamp(0).getHours('europe/paris') => getHours() was given a value
        [timestamp(0)].all(t, [t.getMonth(), t.getDate(), t.getDayOfYear(), t.getDayOfWeek()] == [0, 1, 0, 4])
        duration('1.5s').getMilliseconds() == 1500 && string(duration('-1.5m')) == '-90s'
        ",
    );
}

#[test]
fn urls() {
    holds(
        r"
        url(r'https://example.com\@evil.com') => url() was given a value
        url('HTTPS://Example.com:443').getPort() == '443' && url('a://[::1]:1').getHostname() == '::1'
        url('a://b/c/../d e').getEscapedPath() == '/c/../d%20e' && url('/%2f').getEscapedPath() == '/%2f'
        url('/?a=1&a=%41+&b;c=2').getQuery() == {'a': ['1', 'A ']}
        url('A://b/é') == url('a://b/%C3%A9') && url('a://b') != url('a://B') && !isURL('a/b')
        ",
    );
}

#[test]
fn networks() {
    holds(
        "
        !isIP('::ffff:1.2.3.4') && !isIP('01.2.3.4') && !isIP('fe80::1%a') && !ip.isCanonical('::A')
        ip('10.0.0.1').isGlobalUnicast() && ip('ff12::1').isLinkLocalMulticast()
        string(cidr('10.1.2.3/8').masked()) == '10.0.0.0/8' && cidr('10.1.2.3/8').ip() == ip('10.1.2.3')
        cidr('10.1.2.3/8').containsCIDR('10.9.0.0/16') && !cidr('::/0').containsIP('1.2.3.4')
        cidr('1.2.3.4/33') => cidr() was given a value
        ",
    );
}

#[test]
fn quantities() {
    holds(
        "
        quantity('1Gi') == quantity('1024Mi') && quantity('1e99').isGreaterThan(quantity('8Ei'))
        quantity('1k').sub(1).asInteger() == 999 && sign(quantity('-1n')) == -1 && isQuantity('Ki')
        !quantity('1000m').isInteger() && !quantity('1.0').isInteger() && !quantity('1Pi').isInteger()
        quantity('0.3').asApproximateFloat() == 3.0 * 0.1
        quantity('1e99').add(1) => overflow
        ",
    );
}

#[test]
fn versions_and_formats() {
    holds(
        "
        semver('1.0.0-2').isLessThan(semver('1.0.0-10')) && semver('1.0.0+a') == semver('1.0.0')
        semver('v01.2', true).minor() == 2 && !isSemver('v1.2.0') && !isSemver('1-a', true)
        !format.dns1123LabelPrefix().validate('a-').hasValue() && !format.named('other').hasValue()
        format.named('dns1035Label').value().validate('1a').value()[0].contains('start with a letter')
        format.byte().validate('').hasValue() && !format.datetime().validate('0000-01-01t00:00:00z').hasValue()
        ",
    );
}
