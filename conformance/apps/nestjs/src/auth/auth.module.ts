import { Global, Module } from '@nestjs/common';
import { JwtModule } from '@nestjs/jwt';
import { PassportModule } from '@nestjs/passport';
import { SECRET } from '@app/config';
import { UsersService } from '@app/users/users.service';
import { AuthController } from './auth.controller';
import { JwtStrategy } from './jwt.strategy';

@Global()
@Module({
  imports: [PassportModule, JwtModule.register({ secret: SECRET })],
  controllers: [AuthController],
  providers: [JwtStrategy, UsersService],
  exports: [JwtModule, UsersService],
})
export class AuthModule {}
