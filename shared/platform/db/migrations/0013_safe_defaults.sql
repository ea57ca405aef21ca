-- Up Migration

-- ## A stored quota binds

-- Where such a group has no quota, its limit is 0. Any other group is exempt there.
ALTER VIEW charged_groups RENAME TO groups_needing_quota;
ALTER TABLE batches DROP COLUMN bound_group_ids;

-- A limit of 0 was how an exempt group gave up its quota.
DELETE FROM quotas WHERE quota_limit = 0 AND used = 0 AND group_id NOT IN (SELECT id FROM groups_needing_quota);

-- The group to which a reviewer's approvals in a batch are charged, if any.
CREATE VIEW charged_members AS
SELECT b.id AS batch_id, m.user_id, m.group_id FROM batches b JOIN members m USING (channel_id)
WHERE coalesce(
  (SELECT true FROM quotas WHERE (batch_id, group_id) = (b.id, m.group_id)),
  (SELECT true FROM groups_needing_quota WHERE id = m.group_id));

CREATE OR REPLACE FUNCTION read_plan(application_ids text[], actor_id text) RETURNS json LANGUAGE plpgsql STABLE
SET lock_timeout = 2000 SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
BEGIN
  RETURN json_build_object(
    'nowMs', (extract(epoch FROM clock_timestamp()) * 1000)::float8,
    'secret', (SELECT secret FROM installation WHERE only_row),
    'batches', array(
      SELECT json_build_object(
        'batchId', batch_id, 'channelId', channel_id, 'applicationIds', array_agg(id),
        'chargedGroupId', CASE WHEN bool_or(status = 'pending') AND (SELECT state FROM batches WHERE id = a.batch_id) = 'open'
          THEN (SELECT group_id FROM charged_members WHERE batch_id = a.batch_id AND user_id = actor_id COLLATE "C") END)
      FROM (SELECT id, batch_id, channel_id, status FROM applications WHERE id = ANY(application_ids) OFFSET 0) a
      GROUP BY batch_id, channel_id));
END $$;

-- ## Sellers and SKUs are compared by one key

-- NFKC, case folded, invisible characters dropped, spaces trimmed and collapsed, hyphens made one. Null if nothing is left.
-- The folding is Unicode's, written out, since lower() depends on the server's locale. Decomposing first keeps it short.
CREATE FUNCTION match_key(given text) RETURNS text LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
DECLARE
  key text COLLATE "C" = given;
BEGIN
  -- Most are plain words in ASCII or Chinese.
  IF key ~ '^[!-~\u4e00-\u9fff]+(?: [!-~\u4e00-\u9fff]+)*$' THEN RETURN lower(key); END IF;
  key = regexp_replace(normalize(key, NFKD), '[\u0001-\u0008\u000e-\u001f\u007f-\u0084\u0086-\u009f\u00ad\u034f\u061c\u115f\u1160\u17b4\u17b5'
    '\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f\ufe00-\ufe0f\ufeff\ufff0-\ufffb'
    '\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff]', '', 'g');
  key = lower(btrim(regexp_replace(key, '[\t-\r \u0085\u1680\u2028\u2029\u2800]+', ' ', 'g')));
  key = regexp_replace(key, '[\u2010-\u2013\u2212]', '-', 'g');
  IF key ~ '[\u00c6-\u0556\u10a0-\u10cd\u13f8-\u13fd\u1c80-\u1efe\u2132-\u2183\u2c00-\u2cf2\ua640-\ua7f5\uab70-\uabbf\U00010400-\U00010595\U00010c80-\U00010cb2\U000118a0-\U000118bf\U00016e40-\U00016e5f\U0001e900-\U0001e921]' THEN
    key = translate(replace(replace(key, 'ß', 'ss'), 'ẞ', 'ss'),
      'ÆÐØÞĐĦŁŊŒŦƁƂƄƆƇƉƊƋƎƏƐƑƓƔƖƗƘƜƝƟƢƤƦƧƩƬƮƱƲƳƵƷƸƼǤǶǷȜȠȢȤȺȻȽȾɁɃɄɅɆɈɊɌɎͅͰͲͶͿΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦ'
      'ΧΨΩςϏϘϚϜϞϠϢϤϦϨϪϬϮϷϺϽϾϿЂЄЅІЈЉЊЋЏАБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯѠѢѤѦѨѪѬѮѰѲѴѸѺѼѾҀҊҌҎҐҒҔҖҘҚҜҞҠ'
      'ҢҤҦҨҪҬҮҰҲҴҶҸҺҼҾӀӃӅӇӉӋӍӔӘӠӨӶӺӼӾԀԂԄԆԈԊԌԎԐԒԔԖԘԚԜԞԠԢԤԦԨԪԬԮԱԲԳԴԵԶԷԸԹԺԻԼԽԾԿՀՁՂՃՄՅՆՇՈՉՊՋՌՍՎՏՐՑՒՓՔ'
      'ՕՖႠႡႢႣႤႥႦႧႨႩႪႫႬႭႮႯႰႱႲႳႴႵႶႷႸႹႺႻႼႽႾႿჀჁჂჃჄჅჇჍᏸᏹᏺᏻᏼᏽᲀᲁᲂᲃᲄᲅᲆᲇᲈᲐᲑᲒᲓᲔᲕᲖᲗᲘᲙᲚᲛᲜᲝᲞᲟᲠᲡᲢᲣᲤᲥᲦᲧᲨᲩᲪᲫᲬᲭᲮᲯᲰ'
      'ᲱᲲᲳᲴᲵᲶᲷᲸᲹᲺᲽᲾᲿỺỼỾℲↃⰀⰁⰂⰃⰄⰅⰆⰇⰈⰉⰊⰋⰌⰍⰎⰏⰐⰑⰒⰓⰔⰕⰖⰗⰘⰙⰚⰛⰜⰝⰞⰟⰠⰡⰢⰣⰤⰥⰦⰧⰨⰩⰪⰫⰬⰭⰮⰯⱠⱢⱣⱤⱧⱩⱫⱭⱮⱯⱰⱲⱵⱾⱿⲀⲂⲄⲆⲈⲊⲌⲎⲐ'
      'ⲒⲔⲖⲘⲚⲜⲞⲠⲢⲤⲦⲨⲪⲬⲮⲰⲲⲴⲶⲸⲺⲼⲾⳀⳂⳄⳆⳈⳊⳌⳎⳐⳒⳔⳖⳘⳚⳜⳞⳠⳢⳫⳭⳲꙀꙂꙄꙆꙈꙊꙌꙎꙐꙒꙔꙖꙘꙚꙜꙞꙠꙢꙤꙦꙨꙪꙬꚀꚂꚄꚆꚈꚊꚌꚎꚐꚒꚔꚖꚘꚚꜢꜤꜦꜨꜪꜬꜮꜲꜴ'
      'ꜶꜸꜺꜼꜾꝀꝂꝄꝆꝈꝊꝌꝎꝐꝒꝔꝖꝘꝚꝜꝞꝠꝢꝤꝦꝨꝪꝬꝮꝹꝻꝽꝾꞀꞂꞄꞆꞋꞍꞐꞒꞖꞘꞚꞜꞞꞠꞢꞤꞦꞨꞪꞫꞬꞭꞮꞰꞱꞲꞳꞴꞶꞸꞺꞼꞾꟀꟂꟄꟅꟆꟇꟉꟐꟖꟘꟵꭰꭱꭲꭳꭴꭵꭶꭷꭸꭹꭺꭻꭼ'
      'ꭽꭾꭿꮀꮁꮂꮃꮄꮅꮆꮇꮈꮉꮊꮋꮌꮍꮎꮏꮐꮑꮒꮓꮔꮕꮖꮗꮘꮙꮚꮛꮜꮝꮞꮟꮠꮡꮢꮣꮤꮥꮦꮧꮨꮩꮪꮫꮬꮭꮮꮯꮰꮱꮲꮳꮴꮵꮶꮷꮸꮹꮺꮻꮼꮽꮾꮿ𐐀𐐁𐐂𐐃𐐄𐐅𐐆𐐇𐐈𐐉𐐊𐐋𐐌𐐍𐐎𐐏𐐐𐐑𐐒𐐓𐐔𐐕𐐖'
      '𐐗𐐘𐐙𐐚𐐛𐐜𐐝𐐞𐐟𐐠𐐡𐐢𐐣𐐤𐐥𐐦𐐧𐒰𐒱𐒲𐒳𐒴𐒵𐒶𐒷𐒸𐒹𐒺𐒻𐒼𐒽𐒾𐒿𐓀𐓁𐓂𐓃𐓄𐓅𐓆𐓇𐓈𐓉𐓊𐓋𐓌𐓍𐓎𐓏𐓐𐓑𐓒𐓓𐕰𐕱𐕲𐕳𐕴𐕵𐕶𐕷𐕸𐕹𐕺𐕼𐕽𐕾𐕿𐖀𐖁𐖂𐖃𐖄𐖅𐖆𐖇𐖈𐖉𐖊𐖌𐖍𐖎𐖏𐖐𐖑𐖒𐖔𐖕𐲀𐲁'
      '𐲂𐲃𐲄𐲅𐲆𐲇𐲈𐲉𐲊𐲋𐲌𐲍𐲎𐲏𐲐𐲑𐲒𐲓𐲔𐲕𐲖𐲗𐲘𐲙𐲚𐲛𐲜𐲝𐲞𐲟𐲠𐲡𐲢𐲣𐲤𐲥𐲦𐲧𐲨𐲩𐲪𐲫𐲬𐲭𐲮𐲯𐲰𐲱𐲲𑢠𑢡𑢢𑢣𑢤𑢥𑢦𑢧𑢨𑢩𑢪𑢫𑢬𑢭𑢮𑢯𑢰𑢱𑢲𑢳𑢴𑢵𑢶𑢷𑢸𑢹𑢺𑢻𑢼𑢽𑢾𑢿𖹀𖹁𖹂𖹃𖹄𖹅𖹆𖹇𖹈'
      '𖹉𖹊𖹋𖹌𖹍𖹎𖹏𖹐𖹑𖹒𖹓𖹔𖹕𖹖𖹗𖹘𖹙𖹚𖹛𖹜𖹝𖹞𖹟𞤀𞤁𞤂𞤃𞤄𞤅𞤆𞤇𞤈𞤉𞤊𞤋𞤌𞤍𞤎𞤏𞤐𞤑𞤒𞤓𞤔𞤕𞤖𞤗𞤘𞤙𞤚𞤛𞤜𞤝𞤞𞤟𞤠𞤡',
      'æðøþđħłŋœŧɓƃƅɔƈɖɗƌǝəɛƒɠɣɩɨƙɯɲɵƣƥʀƨʃƭʈʊʋƴƶʒƹƽǥƕƿȝƞȣȥⱥȼƚⱦɂƀʉʌɇɉɋɍɏιͱͳͷϳαβγδεζηθικλμνξοπρστυφ'
      'χψωσϗϙϛϝϟϡϣϥϧϩϫϭϯϸϻͻͼͽђєѕіјљњћџабвгдежзиклмнопрстуфхцчшщъыьэюяѡѣѥѧѩѫѭѯѱѳѵѹѻѽѿҁҋҍҏґғҕҗҙқҝҟҡ'
      'ңҥҧҩҫҭүұҳҵҷҹһҽҿӏӄӆӈӊӌӎӕәӡөӷӻӽӿԁԃԅԇԉԋԍԏԑԓԕԗԙԛԝԟԡԣԥԧԩԫԭԯաբգդեզէըթժիլխծկհձղճմյնշոչպջռսվտրցւփք'
      'օֆⴀⴁⴂⴃⴄⴅⴆⴇⴈⴉⴊⴋⴌⴍⴎⴏⴐⴑⴒⴓⴔⴕⴖⴗⴘⴙⴚⴛⴜⴝⴞⴟⴠⴡⴢⴣⴤⴥⴧⴭᏰᏱᏲᏳᏴᏵвдосттъѣꙋაბგდევზთიკლმნოპჟრსტუფქღყშჩცძწჭხჯჰ'
      'ჱჲჳჴჵჶჷჸჹჺჽჾჿỻỽỿⅎↄⰰⰱⰲⰳⰴⰵⰶⰷⰸⰹⰺⰻⰼⰽⰾⰿⱀⱁⱂⱃⱄⱅⱆⱇⱈⱉⱊⱋⱌⱍⱎⱏⱐⱑⱒⱓⱔⱕⱖⱗⱘⱙⱚⱛⱜⱝⱞⱟⱡɫᵽɽⱨⱪⱬɑɱɐɒⱳⱶȿɀⲁⲃⲅⲇⲉⲋⲍⲏⲑ'
      'ⲓⲕⲗⲙⲛⲝⲟⲡⲣⲥⲧⲩⲫⲭⲯⲱⲳⲵⲷⲹⲻⲽⲿⳁⳃⳅⳇⳉⳋⳍⳏⳑⳓⳕⳗⳙⳛⳝⳟⳡⳣⳬⳮⳳꙁꙃꙅꙇꙉꙋꙍꙏꙑꙓꙕꙗꙙꙛꙝꙟꙡꙣꙥꙧꙩꙫꙭꚁꚃꚅꚇꚉꚋꚍꚏꚑꚓꚕꚗꚙꚛꜣꜥꜧꜩꜫꜭꜯꜳꜵ'
      'ꜷꜹꜻꜽꜿꝁꝃꝅꝇꝉꝋꝍꝏꝑꝓꝕꝗꝙꝛꝝꝟꝡꝣꝥꝧꝩꝫꝭꝯꝺꝼᵹꝿꞁꞃꞅꞇꞌɥꞑꞓꞗꞙꞛꞝꞟꞡꞣꞥꞧꞩɦɜɡɬɪʞʇʝꭓꞵꞷꞹꞻꞽꞿꟁꟃꞔʂᶎꟈꟊꟑꟗꟙꟶᎠᎡᎢᎣᎤᎥᎦᎧᎨᎩᎪᎫᎬ'
      'ᎭᎮᎯᎰᎱᎲᎳᎴᎵᎶᎷᎸᎹᎺᎻᎼᎽᎾᎿᏀᏁᏂᏃᏄᏅᏆᏇᏈᏉᏊᏋᏌᏍᏎᏏᏐᏑᏒᏓᏔᏕᏖᏗᏘᏙᏚᏛᏜᏝᏞᏟᏠᏡᏢᏣᏤᏥᏦᏧᏨᏩᏪᏫᏬᏭᏮᏯ𐐨𐐩𐐪𐐫𐐬𐐭𐐮𐐯𐐰𐐱𐐲𐐳𐐴𐐵𐐶𐐷𐐸𐐹𐐺𐐻𐐼𐐽𐐾'
      '𐐿𐑀𐑁𐑂𐑃𐑄𐑅𐑆𐑇𐑈𐑉𐑊𐑋𐑌𐑍𐑎𐑏𐓘𐓙𐓚𐓛𐓜𐓝𐓞𐓟𐓠𐓡𐓢𐓣𐓤𐓥𐓦𐓧𐓨𐓩𐓪𐓫𐓬𐓭𐓮𐓯𐓰𐓱𐓲𐓳𐓴𐓵𐓶𐓷𐓸𐓹𐓺𐓻𐖗𐖘𐖙𐖚𐖛𐖜𐖝𐖞𐖟𐖠𐖡𐖣𐖤𐖥𐖦𐖧𐖨𐖩𐖪𐖫𐖬𐖭𐖮𐖯𐖰𐖱𐖳𐖴𐖵𐖶𐖷𐖸𐖹𐖻𐖼𐳀𐳁'
      '𐳂𐳃𐳄𐳅𐳆𐳇𐳈𐳉𐳊𐳋𐳌𐳍𐳎𐳏𐳐𐳑𐳒𐳓𐳔𐳕𐳖𐳗𐳘𐳙𐳚𐳛𐳜𐳝𐳞𐳟𐳠𐳡𐳢𐳣𐳤𐳥𐳦𐳧𐳨𐳩𐳪𐳫𐳬𐳭𐳮𐳯𐳰𐳱𐳲𑣀𑣁𑣂𑣃𑣄𑣅𑣆𑣇𑣈𑣉𑣊𑣋𑣌𑣍𑣎𑣏𑣐𑣑𑣒𑣓𑣔𑣕𑣖𑣗𑣘𑣙𑣚𑣛𑣜𑣝𑣞𑣟𖹠𖹡𖹢𖹣𖹤𖹥𖹦𖹧𖹨'
      '𖹩𖹪𖹫𖹬𖹭𖹮𖹯𖹰𖹱𖹲𖹳𖹴𖹵𖹶𖹷𖹸𖹹𖹺𖹻𖹼𖹽𖹾𖹿𞤢𞤣𞤤𞤥𞤦𞤧𞤨𞤩𞤪𞤫𞤬𞤭𞤮𞤯𞤰𞤱𞤲𞤳𞤴𞤵𞤶𞤷𞤸𞤹𞤺𞤻𞤼𞤽𞤾𞤿𞥀𞥁𞥂𞥃');
  END IF;
  key = normalize(key, NFC);
  -- One character can expand to 18, and an index takes no long entry.
  RETURN CASE WHEN octet_length(key) > 800 THEN encode(sha256(convert_to(key, 'UTF8')), 'hex') ELSE nullif(key, '') END;
END $$;

DROP INDEX applications_by_seller, applications_by_sku;
-- The seller comes first, so that this serves an erasure as well as the filter.
CREATE INDEX applications_by_seller ON applications (match_key(seller), batch_id, seq) WHERE seller IS NOT NULL;
CREATE INDEX applications_by_sku ON applications (batch_id, match_key(sku), seq) WHERE sku IS NOT NULL;

-- What a cap counts an application under, or null if it lacks that field. No key holds a tab.
CREATE OR REPLACE FUNCTION cap_key(per text, seller text, sku text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
  SELECT CASE per WHEN 'total' THEN '' WHEN 'seller' THEN match_key(seller)
    ELSE coalesce(match_key(seller) || E'\t', '') || match_key(sku) END
$$;

-- The counters that each application enters or leaves. One that it stays in is left out, and so is not locked.
CREATE OR REPLACE FUNCTION counters_of(given capped[])
RETURNS TABLE (scope text, scope_id text, per text, key text, cap_limit integer, id text, step integer) LANGUAGE sql STABLE AS $$
  SELECT scope, scope_id, per, key, cap_limit, id, sum(step)::integer
  FROM batch_caps c JOIN unnest(given) USING (batch_id), cap_key(per, seller, sku) key
  WHERE c.batch_id = ANY(array(SELECT DISTINCT batch_id FROM unnest(given)))
  GROUP BY scope, scope_id, per, key, cap_limit, id HAVING sum(step) <> 0
$$;

CREATE OR REPLACE FUNCTION lock_counters(given capped[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO cap_counters
  SELECT DISTINCT scope COLLATE "C", scope_id COLLATE "C", per COLLATE "C", key COLLATE "C", cap_limit
  FROM counters_of(given) WHERE key IS NOT NULL ORDER BY 1, 2, 3, 4
  ON CONFLICT (scope, scope_id, per, key) DO UPDATE SET used = 0 WHERE false;
END $$;

-- Applications that lack what a cap counts by come as one `incomplete` counter.
CREATE OR REPLACE FUNCTION lock_caps(given capped[]) RETURNS json LANGUAGE plpgsql
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
BEGIN
  IF NOT has_caps(given) THEN RETURN '[]'; END IF;
  PERFORM lock_counters(given);
  RETURN (
    SELECT coalesce(json_agg(json_build_object('step', step, 'applicationIds', ids, 'incomplete', key IS NULL,
      'cap', json_strip_nulls(json_build_object('scope', scope, 'id', scope_id, 'per', per,
        'limit', coalesce(stored.cap_limit, n.cap_limit), 'used', coalesce(used, 0), 'applicationId', holders[1])))
      ORDER BY scope, per), '[]')
    FROM (
      SELECT scope, scope_id, per, key, cap_limit, sum(step) AS step, coalesce(array_agg(id) FILTER (WHERE step > 0), '{}') AS ids
      FROM counters_of(given) GROUP BY 1, 2, 3, 4, 5) n
    LEFT JOIN LATERAL (
      SELECT cap_limit, used, holders FROM cap_counters
      WHERE (scope, scope_id, per, key) = (n.scope, n.scope_id, n.per, n.key COLLATE "C") OFFSET 0) stored ON true);
END $$;

-- Stored approvals that share a key stay approved, so a counter may start above its limit. It can never rise there.
CREATE FUNCTION refuse_over_cap() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE check_violation USING CONSTRAINT = 'never_over_cap',
    MESSAGE = format('never_over_cap: %s %s has a cap of %s per %s.', NEW.scope, NEW.scope_id, NEW.cap_limit, NEW.per);
END $$;

ALTER TABLE cap_counters DROP CONSTRAINT never_over_cap, ADD CHECK (used >= 0);
CREATE TRIGGER never_over_cap BEFORE UPDATE ON cap_counters FOR EACH ROW
WHEN (NEW.used > NEW.cap_limit AND (NEW.used > OLD.used OR NEW.cap_limit < OLD.cap_limit)) EXECUTE FUNCTION refuse_over_cap();

DELETE FROM cap_counters;
INSERT INTO cap_counters SELECT * FROM cap_counts;

-- ## A batch with no closing time closes when its slot ends

CREATE OR REPLACE FUNCTION state_at(b batches, at timestamptz) RETURNS text LANGUAGE sql IMMUTABLE AS $$
  SELECT CASE WHEN coalesce(b.closes_at, b.ends_at) <= at THEN 'closed' ELSE b.state END
$$;

CREATE OR REPLACE FUNCTION note_if_past() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  NEW.logged_as_past = coalesce(coalesce(NEW.closes_at, NEW.ends_at) <= clock_timestamp(), false);
  RETURN NEW;
END $$;

-- ## Every field but the stock is reviewed

-- Attributes are parsed only if their text differs and nothing else has given the answer.
CREATE OR REPLACE FUNCTION changes_reviewed(fields text[], was applications, title text, sku text, seller text, url text, attributes json)
RETURNS boolean LANGUAGE plpgsql STABLE AS $$
DECLARE
  field text;
  named text[] = '{}';
  spared text[] = '{}';
  before jsonb;
  after jsonb;
BEGIN
  FOREACH field IN ARRAY array_remove(ARRAY[
    CASE WHEN title <> was.title THEN 'title' END, CASE WHEN sku IS DISTINCT FROM was.sku THEN 'sku' END,
    CASE WHEN seller IS DISTINCT FROM was.seller THEN 'seller' END, CASE WHEN url IS DISTINCT FROM was.url THEN 'url' END], NULL)
  LOOP
    IF fields && ARRAY['*', field] AND '!' || field <> ALL(fields) THEN RETURN true; END IF;
  END LOOP;
  IF was.attributes::text = attributes::text THEN RETURN false; END IF;

  FOREACH field IN ARRAY fields LOOP
    IF field LIKE 'attributes.%' THEN named = named || substr(field, 12); END IF;
    IF field LIKE '!attributes.%' THEN spared = spared || substr(field, 13); END IF;
  END LOOP;
  before = was.attributes::jsonb - spared;
  after = attributes::jsonb - spared;
  IF '*' = ANY(fields) OR before = after THEN RETURN before <> after; END IF;
  RETURN EXISTS (SELECT FROM unnest(named) name WHERE before -> name IS DISTINCT FROM after -> name);
END $$;

-- Loads merge, and most send the same names again, so those cases skip the join.
CREATE OR REPLACE FUNCTION merge_attributes(stored json, given json) RETURNS json LANGUAGE plpgsql IMMUTABLE STRICT AS $$
BEGIN
  IF stored::text = given::text THEN RETURN stored; END IF;
  IF array(SELECT json_object_keys(stored)) = array(SELECT json_object_keys(given)) THEN RETURN json_strip_nulls(given); END IF;
  RETURN (
    SELECT concat('{', string_agg(to_json(key) || ':' || coalesce(g.value, s.value), ',' ORDER BY s.ordinality, g.ordinality), '}')
    FROM json_each(stored) WITH ORDINALITY s FULL JOIN json_each(given) WITH ORDINALITY g USING (key)
    WHERE json_typeof(coalesce(g.value, s.value)) <> 'null');
END $$;

ALTER TABLE batches ALTER COLUMN reviewed_fields SET DEFAULT '{*,!attributes.stock}';
-- The log's followers are told of this by an event for each batch.
UPDATE batches SET reviewed_fields = DEFAULT WHERE reviewed_fields = '{}';

-- ## What a caller saw

-- ETags. They never repeat, so that a late retry cannot undo what a colleague changed back.
CREATE SEQUENCE setup_versions;
ALTER TABLE channels ADD COLUMN version bigint NOT NULL DEFAULT nextval('setup_versions');
ALTER TABLE review_groups ADD COLUMN version bigint NOT NULL DEFAULT nextval('setup_versions');
ALTER TABLE campaigns ADD COLUMN version bigint NOT NULL DEFAULT nextval('setup_versions');
ALTER TABLE batches ADD COLUMN version bigint NOT NULL DEFAULT nextval('setup_versions');

-- The oldest revision that differs from the current one only in fields which the batch takes out of review with "!".
-- A decision on it still stands, or a feed of stock would refuse every reviewer's. Null if there is none.
ALTER TABLE applications ADD COLUMN alike_since integer;

CREATE OR REPLACE FUNCTION revise() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  fields text[] = (SELECT reviewed_fields FROM batches WHERE id = NEW.batch_id);
  matters boolean = changes_reviewed('{*}' || fields, OLD, NEW.title, NEW.sku, NEW.seller, NEW.url, NEW.attributes);
BEGIN
  IF matters AND NEW.status IN ('approved', 'rejected')
    AND changes_reviewed(fields, OLD, NEW.title, NEW.sku, NEW.seller, NEW.url, NEW.attributes)
  THEN
    RAISE check_violation USING MESSAGE = format('A reviewed field of %s cannot change while it is %s.', NEW.id, NEW.status);
  END IF;
  NEW.revision = OLD.revision + 1;
  NEW.alike_since = CASE WHEN NOT matters AND (NEW.batch_id, NEW.assigned_group_id) IS NOT DISTINCT FROM (OLD.batch_id, OLD.assigned_group_id)
    THEN coalesce(OLD.alike_since, OLD.revision) END;
  RETURN NEW;
END $$;

ALTER TABLE job_chunks ADD COLUMN decisions jsonb;

-- A load into a batch that an application was moved out of still reaches it.
ALTER TABLE applications ADD COLUMN left_batch_ids text[] NOT NULL DEFAULT '{}';
UPDATE applications a SET left_batch_ids = moves.batch_ids
FROM (
  SELECT subject_id, b.channel_id, array_agg(DISTINCT b.id) AS batch_ids FROM changes JOIN batches b ON b.id = before ->> 'batchId'
  WHERE kind = 'application' AND after ->> 'batchId' IS NOT NULL GROUP BY 1, 2) moves
WHERE (a.id, a.channel_id) = (moves.subject_id, moves.channel_id);
